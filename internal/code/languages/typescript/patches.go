package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/walk"
)

func patchDetectors() []detector {
	return []detector{{Kinds: []string{"call_expression"}, Priority: 6, Detect: (*walker).patchCall}}
}

var (
	mocksModule = lang.Words(`jest.mock jest.doMock jest.unmock jest.requireActual jest.requireMock jest.unstable_mockModule
		vi.mock vi.doMock vi.unmock vi.importActual vi.importMock mock.module`)
	mocksMember = lang.Words(`jest.spyOn vi.spyOn spyOn spyOnProperty jest.replaceProperty sinon.stub sinon.spy sandbox.stub sandbox.spy
		cy.stub cy.spy mock.method t.mock.method`)
)

// patchCall reads the string in jest.mock("./a") and jest.spyOn(a, "b") as a reference, since mocking what does not exist fails.
func (w *walker) patchCall(n node) exprID {
	function, first := n.First(), n.Field("arguments").First()
	second := first.Next()
	switch {
	case isFixedString(first) && mocksModule(function.Compact()):
		w.mockedModule(function, first)
	case isFixedString(second) && mocksMember(function.Compact()):
		call := w.call(n, 0)
		if call != 0 {
			object, name := w.Items(call)[0], inside(second)
			w.Add(facts.Expr{Op: facts.OpMember, Role: facts.Read, Name: w.Str(w.SourceOf(name)), A: int32(object), Start: name.Start})
		}
		return call
	}
	return walk.Pass
}

func (w *walker) mockedModule(function, specifier node) {
	factory := specifier.Next()
	if virtual := propertyValue(factory.Next(), "virtual"); virtual.Exists() && virtual.Kind() != "false" {
		return
	}
	module := w.importOf(inside(specifier), facts.Deferred)
	if function.First().Text() == "vi" && factory.Exists() { // with a factory, Vitest does not look for the file
		w.tolerate(module)
	}
}
