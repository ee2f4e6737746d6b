package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// fixturePrefix starts the key of a fixture that is declared with name="…".
const fixturePrefix = "fixture "

// testMarks is what a definition's decorators tell pytest.
type testMarks struct {
	isFixture bool
	rename    string
	// arguments holds the source of the decorators that may fill in parameters by name,
	// and patches counts those that fill in the next one by position.
	arguments string
	patches   int
}

func (m *testMarks) add(decorator node) {
	call := decorator.First()
	switch lastName(call) {
	case "fixture", "yield_fixture":
		m.isFixture = true
		for argument := range call.Field("arguments").Children() {
			if argument.Field("name").Text() == "name" {
				m.rename = argument.Field("value").Child("string_content").Text()
			}
		}
	case "parametrize":
		if !strings.Contains(call.Text(), "indirect") {
			m.arguments += " " + call.Field("arguments").First().Text()
		}
	case "given":
		m.arguments += " " + call.Text()
	case "patch", "object":
		m.patches++
	}
}

func (m testMarks) fillsIn(parameter string) bool {
	return slices.Contains(strings.FieldsFunc(m.arguments, func(r rune) bool { return r < 0x80 && !isNameByte(byte(r)) }), parameter)
}

// requestFixtures ties the parameters of a test or a fixture to the fixtures of their names.
func (w *walker) requestFixtures(id facts.DeclID, params []facts.Decl, marks testMarks) {
	owner := w.Decls[id]
	if !marks.isFixture && (owner.Is(facts.Local) || !strings.HasPrefix(w.Name(id), "test")) {
		return
	}
	var class exprID
	if owner.Kind == facts.KindMethod && w.class != nil {
		class = w.Add(facts.Expr{Op: facts.OpSelf, A: int32(owner.Parent)})
		if marks.arguments += w.class.marks.arguments; !marks.isFixture {
			marks.patches += w.class.marks.patches
		}
		if !owner.Is(facts.Static) {
			marks.patches++ // the receiver
		}
	}
	for i := marks.patches; i < len(params); i++ {
		if d := &params[i]; !d.Is(facts.Optional|facts.Variadic|facts.KeywordRest) && !marks.fillsIn(w.Text(d.Name)) {
			d.Value = w.Add(facts.Expr{Op: facts.OpSupplied, Role: facts.Read, Name: d.Name, A: int32(class), B: int32(id), Start: d.NameStart})
		}
	}
}

// offerFixture makes a function a fixture, under its own name or the one that it is given.
func (w *walker) offerFixture(id facts.DeclID, marks testMarks) {
	if marks.rename == "" {
		w.Decls[id].Flags |= facts.Supplier
		return
	}
	entries := &w.renamedFixtures
	if w.Decls[id].Kind == facts.KindMethod && w.class != nil {
		entries = &w.class.renamedFixtures
	} else if w.Current != w.Root {
		return
	}
	*entries = append(*entries, facts.Entry{Name: w.Str(fixturePrefix + marks.rename), Value: w.Binding(id)})
}

// fixtureFiles lists each conftest.py above a file, and then the plugins that they name.
func fixtureFiles(r lang.Reader, from *lang.File) []string {
	var conftests []string
	plugins := pluginFiles(r, from)
	for folder := from.Path; folder != "."; {
		folder = path.Dir(folder)
		if conftest := r.Source(path.Join(folder, "conftest.py")); conftest != nil {
			conftests, plugins = append(conftests, conftest.Path), append(plugins, pluginFiles(r, conftest)...)
		}
	}
	return append(conftests, plugins...)
}

func pluginFiles(r lang.Reader, f *lang.File) (files []string) {
	var add func(_ exprID, x *facts.Expr)
	add = func(_ exprID, x *facts.Expr) {
		switch x.Op {
		case facts.OpString:
			files = append(files, Language{}.Import(r, f, f.Text(x.Name)).Files...)
		case facts.OpBuiltin, facts.OpTuple:
			for _, item := range f.ExprList(facts.List(x.B)) {
				f.Alternatives(item, add)
			}
		}
	}
	f.Reaching(r.Export(f, "pytest_plugins"), func(id facts.DeclID) { f.Alternatives(f.Decls[id].Value, add) })
	return files
}
