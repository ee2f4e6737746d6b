package python

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// fixturePolicy follows pytest's fixtures, which a test asks for by the names of its parameters.
type fixturePolicy struct{}

// Suppliers implements infer.Injection. It looks in the class, in the file, and then in each conftest.py and plugin.
func (fixturePolicy) Suppliers(e *infer.Engine, f *lang.File, request *facts.Expr) []infer.Meaning {
	wanted := fixtureRequest{name: f.Text(request.Name), asker: infer.Ref{File: f, ID: facts.DeclID(request.B)}}
	inClass := func(key string) []infer.Meaning { return e.Member(e.Value(f, facts.ExprID(request.A)), key) }
	inFile := func(file *lang.File) func(string) []infer.Meaning {
		return func(key string) []infer.Meaning { return e.Export(file, key) }
	}
	if found := wanted.search(inClass); len(found) > 0 {
		return found
	}
	if found := wanted.search(inFile(f)); len(found) > 0 {
		return found
	}
	for _, path := range fixtureFiles(e.Reader(), f) {
		file := e.Reader().Source(path)
		if file == nil {
			continue
		}
		if found := wanted.search(inFile(file)); len(found) > 0 {
			return found
		}
	}
	return nil
}

type fixtureRequest struct {
	name string
	// asker is left out: a fixture that asks for its own name means the next one.
	asker infer.Ref
}

func (r fixtureRequest) search(lookUp func(key string) []infer.Meaning) []infer.Meaning {
	renamed := lookUp(fixturePrefix + r.name)
	if len(renamed) > 0 && renamed[0].IsDeclaration() && renamed[0].Ref != r.asker {
		return renamed
	}
	return infer.Without(lookUp(r.name), func(m infer.Meaning) bool { return !m.Has(facts.Supplier) || m.Ref == r.asker })
}

// Supplied implements infer.Injection. A fixture that cleans up afterwards yields its value.
func (fixturePolicy) Supplied(e *infer.Engine, fixture infer.Ref) *infer.Type {
	d, result := fixture.Decl(), e.Result(fixture)
	switch {
	case d.Is(facts.Generator):
		return e.Element(result, d.Is(facts.Async))
	case d.Is(facts.Async):
		return e.Await(result)
	}
	return result
}
