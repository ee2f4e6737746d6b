package python

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// fixturePrefix starts the key of a fixture that is declared with name="…".
const fixturePrefix = "fixture "

// testMarks is what a definition's decorators tell pytest.
type testMarks struct {
	isFixture bool
	rename    string
	// supplied names the parameters that a decorator fills in, and no fixture. Others
	// are filled in by position: leading counts those at the start, and trailing those at the end.
	supplied          []string
	leading, trailing int
}

func (m *testMarks) add(decorator node) {
	arguments := decorator.Field("arguments")
	switch lastName(decorator) {
	case "fixture", "yield_fixture":
		m.isFixture = true
		m.rename = stringContent(keywordValue(arguments, "name"))
	case "parametrize":
		m.supplied = append(m.supplied, parametrizedNames(arguments)...)
	case "given": // of Hypothesis
		for strategy := range arguments.Children() {
			switch strategy.Kind() {
			case "keyword_argument":
				m.supplied = append(m.supplied, strategy.First().Text())
			case "string", "concatenated_string": // pytest-bdd's decorator of that name takes a step's text
			default:
				m.trailing++
			}
		}
	case "patch", "object":
		m.leading++
	}
}

// parametrizedNames returns the parameters that parametrize fills in itself. An indirect one goes through its fixture.
func parametrizedNames(arguments node) []string {
	listed := strings.Join(stringsIn(argumentFor(arguments, 0, "argnames")), ",")
	names := strings.FieldsFunc(listed, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	switch indirect := argumentFor(arguments, 2, "indirect"); {
	case !indirect.Exists() || indirect.Kind() == "false":
		return names
	case isDisplay(indirect):
		throughFixtures := stringsIn(indirect)
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(throughFixtures, name) })
	}
	return nil
}

// requestFixtures ties the parameters of a test or a fixture to the fixtures of their names.
func (w *walker) requestFixtures(id declID, params []facts.Decl, marks testMarks) {
	owner := w.Decls[id]
	isTest := !owner.Is(facts.Local) && strings.HasPrefix(w.Name(id), "test")
	if !isTest && !marks.isFixture {
		return
	}
	var class exprID
	if owner.Kind == facts.KindMethod && w.class != nil {
		class = w.Add(facts.Expr{Op: facts.OpSelf, A: int32(owner.Parent)})
		marks.supplied = slices.Concat(marks.supplied, w.class.marks.supplied)
		if !marks.isFixture { // a patch on a class goes for its tests only
			marks.leading += w.class.marks.leading
		}
		if !owner.Is(facts.Static) {
			marks.leading++ // the receiver
		}
	}
	for i := marks.leading; i < len(params)-marks.trailing; i++ {
		d := &params[i]
		if d.Is(facts.Optional|facts.Variadic|facts.KeywordRest) || slices.Contains(marks.supplied, w.Text(d.Name)) {
			continue
		}
		d.Value = w.Add(facts.Expr{Op: facts.OpSupplied, Role: facts.Read, Name: d.Name, Start: d.NameStart,
			A: int32(class), B: int32(id)})
	}
}

// offerFixture makes a function a fixture, under its own name or the one that it is given.
func (w *walker) offerFixture(id declID, marks testMarks) {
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
