package golang

import (
	"go/build"
	"go/build/constraint"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"xfile/internal/code/lang"
)

var (
	unixSystems   = strings.Fields("linux darwin freebsd openbsd netbsd dragonfly solaris illumos aix android ios hurd")
	systems       = append(strings.Fields("windows plan9 js wasip1 zos nacl"), unixSystems...)
	architectures = strings.Fields(`amd64 arm64 386 arm wasm riscv64 ppc64 ppc64le s390x loong64 mips mipsle mips64 mips64le
		sparc64 ppc riscv s390 sparc armbe arm64be amd64p32 mips64p32 mips64p32le`)
	// Each of these systems also takes the files of another.
	alsoBuilds = map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}
)

// platform is one way to build a package.
type platform struct {
	system, architecture string
	// flipped lists the tags that are the opposite of their default.
	flipped []string
}

func (p *platform) has(tag string) bool {
	byDefault := tag == p.system || tag == p.architecture || tag == alsoBuilds[p.system] || tag == "gc" || tag == "cgo" ||
		tag == "unix" && slices.Contains(unixSystems, p.system) ||
		strings.HasPrefix(tag, "go1.") || slices.Contains(build.Default.ToolTags, tag)
	return byDefault != slices.Contains(p.flipped, tag)
}

func (p *platform) builds(c *condition) bool { return c.expr == nil || c.expr.Eval(p.has) }

// condition is when a file is built, by its name and its //go:build line.
type condition struct {
	expr constraint.Expr
	// home is the platform nearest to the host on which that holds.
	home func() *platform
}

var conditions sync.Map // [3]string → *condition

func conditionOf(file, buildLine string) *condition {
	key := [3]string{buildLine}
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".go"), "_test")
	for i, known := range [][]string{architectures, systems} {
		if last := strings.LastIndexByte(stem, '_'); last >= 0 && slices.Contains(known, stem[last+1:]) {
			key[i+1], stem = stem[last+1:], stem[:last]
		}
	}
	if known, ok := conditions.Load(key); ok {
		return known.(*condition)
	}
	for i := range key {
		key[i] = strings.Clone(key[i])
	}
	expr, _ := constraint.Parse(key[0]) // a line that go would refuse constrains nothing
	for _, tag := range key[1:] {
		if tag != "" && expr != nil {
			expr = &constraint.AndExpr{X: expr, Y: &constraint.TagExpr{Tag: tag}}
		} else if tag != "" {
			expr = &constraint.TagExpr{Tag: tag}
		}
	}
	c := &condition{expr, sync.OnceValue(func() *platform { return satisfy(expr) })}
	conditions.Store(key, c)
	return c
}

func platformOf(file *lang.File) *platform {
	return conditionOf(file.Path, file.Text(file.Constraint)).home()
}

// isForeign reports a file whose name alone keeps it from being built on this machine.
func isForeign(file string) bool { return !host.builds(conditionOf(file, "")) }

// isIgnored reports a file that is only ever run by itself, such as a generator.
func (c *condition) isIgnored() bool { return slices.Contains(c.home().flipped, "ignore") }

var host = &platform{system: runtime.GOOS, architecture: runtime.GOARCH}

const maxFlippedTags = 6

// satisfy prefers the host, then other platforms, then setting or clearing tags.
func satisfy(expr constraint.Expr) *platform {
	if expr == nil {
		return host
	}
	var free []string
	expr.Eval(func(tag string) bool {
		if !slices.Contains(systems, tag) && !slices.Contains(architectures, tag) && tag != "unix" && !slices.Contains(free, tag) {
			free = append(free, tag)
		}
		return false
	})
	free = free[:min(len(free), maxFlippedTags)]
	for choice := range 1 << len(free) {
		p := &platform{}
		for i, tag := range free {
			if choice&(1<<i) != 0 {
				p.flipped = append(p.flipped, tag)
			}
		}
		for _, p.system = range append([]string{host.system}, systems...) {
			for _, p.architecture = range append([]string{host.architecture}, architectures...) {
				if expr.Eval(p.has) {
					return p
				}
			}
		}
	}
	return host
}
