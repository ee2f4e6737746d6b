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
	return p.hasByDefault(tag) != slices.Contains(p.flipped, tag)
}

func (p *platform) hasByDefault(tag string) bool {
	switch tag {
	case p.system, p.architecture, alsoBuilds[p.system], "gc", "cgo":
		return true
	case "unix":
		return slices.Contains(unixSystems, p.system)
	}
	return strings.HasPrefix(tag, "go1.") || slices.Contains(build.Default.ToolTags, tag)
}

func (p *platform) builds(c *condition) bool { return c.expr == nil || c.expr.Eval(p.has) }

// condition is when a file is built, by its name and its //go:build line.
type condition struct {
	expr constraint.Expr
	// home is the platform nearest to the host on which that holds.
	home func() *platform
}

// always is the condition of most files.
var always = &condition{home: func() *platform { return host }}

// constraints are what a file says about when it is built. Its name may give the last two, as in poll_linux_arm64.go.
type constraints struct{ buildLine, system, architecture string }

var conditions sync.Map // constraints → *condition

func conditionOf(file, buildLine string) *condition {
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".go"), "_test")
	stem, architecture := cutTag(stem, architectures)
	_, system := cutTag(stem, systems)
	key := constraints{buildLine, system, architecture}
	if key == (constraints{}) {
		return always
	}
	if known, ok := conditions.Load(key); ok {
		return known.(*condition)
	}
	key.buildLine = strings.Clone(buildLine) // it would keep a file's facts alive
	expr := key.expression()
	c := &condition{expr, sync.OnceValue(func() *platform { return satisfy(expr) })}
	conditions.Store(key, c)
	return c
}

// cutTag takes the last word off a file's name, if it is one of some tags.
func cutTag(stem string, tags []string) (rest, tag string) {
	underscore := strings.LastIndexByte(stem, '_')
	if underscore < 0 {
		return stem, ""
	}
	i := slices.Index(tags, stem[underscore+1:])
	if i < 0 {
		return stem, ""
	}
	return stem[:underscore], tags[i]
}

func (c constraints) expression() constraint.Expr {
	expr, _ := constraint.Parse(c.buildLine) // a line that go would refuse constrains nothing
	for _, tag := range []string{c.architecture, c.system} {
		switch {
		case tag == "":
		case expr == nil:
			expr = &constraint.TagExpr{Tag: tag}
		default:
			expr = &constraint.AndExpr{X: expr, Y: &constraint.TagExpr{Tag: tag}}
		}
	}
	return expr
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
		namesPlatform := slices.Contains(systems, tag) || slices.Contains(architectures, tag) || tag == "unix"
		if !namesPlatform && !slices.Contains(free, tag) {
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
