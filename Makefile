.PHONY: build install test test-short race lint bench stress docs record-release dist screenshot ci clean

DIST ?= dist
packages := editors/vscode/node_modules/.package-lock.json

build:
	go build -o bin/ ./cmd/...

install:
	go install ./cmd/...

test:
	go test ./...

# The inner loop: the engine's fixtures, the unit tests, and a sample of e2e through each front.
test-short:
	go test -short ./...

race:
	go test -race -timeout 20m ./...

lint: $(packages)
	golangci-lint run ./...
	npm --prefix editors/vscode run lint
	npm --prefix editors/vscode run typecheck

# Code of extreme shapes, then ten minutes of many clients. See docs/stress.md.
stress: build
	go run ./bench/stress shapes
	go run ./bench/stress soak

# Prints the tables of docs/performance.md. For less: make bench BENCH='-sections index -corpora django'
# To compare with an earlier commit as well: make bench BASELINE=1b891ca
bench: build $(BASELINE:%=bin/%/xfile)
	@go run ./bench/speed -bin bin $(BASELINE:%=-baseline bin/%) $(BENCH)

# The commands of a commit.
bin/%/xfile:
	source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $* | tar -x -C "$$source" && \
		go -C "$$source" build -o "$(CURDIR)/bin/$*/" ./cmd/...

# Writes docs/tools.md and the OpenAPI file again from the table of operations.
docs:
	go test ./internal/ops -run TestTheToolReferenceIsCurrent -update
	go test ./internal/front/web -run TestTheOpenAPIFile -update

# Records what a commit offers and stores, for later code to be held to. See e2e/testdata/releases/README.md.
record-release:
	go test ./e2e -count=1 -run TestRecordARelease -release "$(or $(COMMIT),$(error name a commit: make record-release COMMIT=…))"

# An archive and a .vsix for this platform, or for another: make dist GOOS=windows
dist: $(packages)
	.ci/dist "$(DIST)"

# Takes the README's pictures again, in the tests of the extension and the board.
screenshot: $(packages)
	XFILE_REQUIRE_TOOLS=1 XFILE_SCREENSHOTS="$(CURDIR)/dist/screenshots" PATH="$(CURDIR)/.tools/bin:$$PATH" \
		go test ./e2e -count=1 -run 'TestTheExtensionInVSCode|TestTheBoardInChromium'
	cp dist/screenshots/overview.png docs/images/vscode.png
	cp dist/screenshots/board-light.png docs/images/board.png

$(packages): editors/vscode/package-lock.json
	npm --prefix editors/vscode ci --ignore-scripts --no-audit --no-fund

ci:
	.ci/run

clean:
	rm -rf bin dist .tools editors/vscode/node_modules editors/vscode/out
