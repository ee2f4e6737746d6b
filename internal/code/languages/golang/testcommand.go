package golang

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// testCommand runs `go test` in the file's own module, with the tags that its build constraint needs.
func testCommand(r lang.Reader, test lang.Test) string {
	if !isTestFile(test.Path) {
		return ""
	}
	folder := path.Dir(test.Path)
	module, own := nearest(r, folder, "go.mod", goMod)
	if own == nil {
		module = "."
	}
	target := lang.Relative(module, folder)
	isData := strings.Contains("/"+target+"/", "/testdata/")
	environment, flags, buildsHere := buildSettings(test)
	if isData || !buildsHere {
		return ""
	}
	if own != nil && isOutsideWorkspace(r, module) {
		environment = append(environment, "GOWORK=off")
	}
	if target != "." {
		target = "./" + target
	}
	words := slices.Concat(environment, []string{"go", "test"}, flags, []string{lang.ShellWord(target)}, selection(test))
	return lang.CommandIn(module, words...)
}

// isOutsideWorkspace reports a module that the go.work above it does not use, in which go refuses to run.
func isOutsideWorkspace(r lang.Reader, module string) bool {
	root, work := nearest(r, module, "go.work", goWork)
	return work != nil && !slices.ContainsFunc(work.use, func(used string) bool { return path.Join(root, used) == module })
}

// buildSettings returns what makes go build a file, unless it is for another platform or is never built.
func buildSettings(test lang.Test) (environment, flags []string, buildsHere bool) {
	if test.File == nil {
		return nil, nil, true
	}
	needed := platformOf(test.File)
	isForHost := needed.system == host.system && needed.architecture == host.architecture
	if !isForHost || slices.Contains(needed.flipped, "ignore") {
		return nil, nil, false
	}
	var tags []string
	for _, tag := range needed.flipped {
		switch {
		case tag == "cgo":
			environment = append(environment, "CGO_ENABLED=0")
		case tag == "race":
			flags = append(flags, "-race")
		case host.has(tag): // as in !go1.21, which no flag can bring about
			return nil, nil, false
		default:
			tags = append(tags, tag)
		}
	}
	if len(tags) > 0 {
		flags = append(flags, "-tags", lang.Quote(strings.Join(tags, ",")))
	}
	return environment, flags, true
}

// selection returns the flags that pick one test, or none if the declaration is no test.
func selection(test lang.Test) []string {
	isFunction := !strings.Contains(test.Name, ".")
	if id := test.Declaration(test.Name); id != 0 {
		isFunction = isFunction && test.File.Decls[id].Kind == facts.KindFunction
	}
	// Testify is no test, but Test_x and Test2 are.
	startsWith := func(prefix string) bool {
		rest, found := strings.CutPrefix(test.Name, prefix)
		first, _ := utf8.DecodeRuneInString(rest)
		return found && !unicode.IsLower(first)
	}
	pattern := lang.Quote("^" + test.Name + "$")
	switch {
	case !isFunction || test.Name == "TestMain":
		return nil
	case startsWith("Test"), startsWith("Example"), startsWith("Fuzz"):
		return []string{"-run", pattern}
	case startsWith("Benchmark"):
		return []string{"-run", "'^$'", "-bench", pattern, "-benchtime", "1x"}
	}
	return nil
}
