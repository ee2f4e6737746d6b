package golang

import (
	"go/token"
	"path"
	"strings"

	"xfile/internal/code/lang"
)

// Rules implements lang.Language.
func (Language) Rules() *lang.Rules { return rules }

var rules = &lang.Rules{
	Stub: stub, StubExtension: ".go", Builtins: "builtin",
	Tuple: "_tuple", Variadic: "_slice", Index: "_index", Iterate: []string{"_range"},

	Order: lang.BreadthFirst, MethodsBesideType: true, IteratesFunctions: true, Spell: spell, Skim: skim,
	IsPrivate: func(member string) bool { return !token.IsExported(member) },
	Vendored: func(r lang.Reader, folder string) bool {
		return path.Base(folder) == "vendor" && r.Kind(folder+"/modules.txt") == lang.RegularFile
	},
	StarTakes: token.IsExported,
	Comment:   "//", Edits: editRules, TestCommand: testCommand,
}

var editRules = lang.EditRules{
	Compiled:      func(string) bool { return true },
	Predefined:    func(name string, isMember bool) bool { return !isMember && isPredeclared(name) },
	CountsResults: true,
	ProjectFiles:  map[string]func([]byte) error{"go.mod": checkGoMod, "go.work": checkGoWork},
}

func stub(module string) (name, text string) {
	content, _ := stubs.ReadFile("stubs/" + strings.ReplaceAll(module, "/", "_") + ".stub")
	return module, string(content)
}
