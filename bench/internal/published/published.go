// Package published fetches the code that the benchmarks run on: fixed versions of packages that anyone can get.
package published

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"xfile/bench/internal/tool"
)

type corpus struct {
	version string
	// unpack may use an empty folder, and fills out.
	unpack func(version, scratch, out string) error
}

var corpora = map[string]corpus{
	"django": {"6.0.3", pythonPackage("django")},
	"sphinx": {"9.1.0", pythonPackage("sphinx")},
	"three":  {"0.187.0", npmSource("three", "src")},
	"zod":    {"4.6.7", npmSource("zod", "src")},
	"eslint": {"10.16.0", npmSource("eslint", "lib")},
	"mcp-go": {"v1.6.0", goModule("github.com/mark3labs/mcp-go")},
	"gostd":  {runtime.Version(), goLibrary},
}

// Names lists the corpora.
func Names() []string { return slices.Sorted(maps.Keys(corpora)) }

// Has reports whether a name is among Names.
func Has(name string) bool { return corpora[name].unpack != nil }

// Corpus returns the folder of one of Names, and fetches it the first time.
func (c Cache) Corpus(name string) (string, error) {
	wanted := corpora[name]
	return c.Entry(name+"-"+wanted.version, func(scratch, out string) error { return wanted.unpack(wanted.version, scratch, out) })
}

func pythonPackage(name string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		prefix := filepath.Join(scratch, "env")
		if err := tool.Conda(prefix, "--no-deps", name+"="+version); err != nil {
			return err
		}
		for _, folder := range []string{".", "site-packages", "lib/*/site-packages"} {
			if found, _ := filepath.Glob(filepath.Join(prefix, folder, name)); len(found) > 0 {
				return CopyTree(found[0], filepath.Join(out, name), "*.js", "*.mo", "*.po", "__pycache__")
			}
		}
		return fmt.Errorf("the package has no folder %s", name)
	}
}

func npmSource(name, folder string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		archive, err := tool.Run(scratch, "npm", "pack", "-s", name+"@"+version)
		if err == nil {
			_, err = tool.Run(scratch, "tar", "xzf", archive)
		}
		if err != nil {
			return err
		}
		return CopyTree(filepath.Join(scratch, "package", folder), filepath.Join(out, folder), "tsconfig*.json", "*.d.ts")
	}
}

func goModule(module string) func(version, scratch, out string) error {
	return func(version, scratch, out string) error {
		var downloaded struct{ Dir string }
		report, err := tool.Run(scratch, "go", "mod", "download", "-json", module+"@"+version)
		if err == nil {
			err = json.Unmarshal([]byte(report), &downloaded)
		}
		if err == nil {
			err = CopyTree(downloaded.Dir, out, "www")
		}
		if err == nil {
			_, err = tool.Run(out, "go", "mod", "download") // for gopls
		}
		return err
	}
}

func goLibrary(_, scratch, out string) error {
	root, err := tool.Run(scratch, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	return CopyTree(filepath.Join(root, "src"), out, "testdata", "/cmd")
}
