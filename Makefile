.PHONY: build install test race lint docs ci clean

build:
	go build -o bin/ ./cmd/...

install:
	go install ./cmd/...

test:
	go test ./...

race:
	go test -race ./...

lint:
	golangci-lint run ./...

# Writes docs/tools.md again from the table of operations.
docs:
	go test ./internal/ops -run TestTheToolReferenceIsCurrent -update

ci:
	.ci/run

clean:
	rm -rf bin .tools
