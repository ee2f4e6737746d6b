package typescript

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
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

// maxPatcher is longer than the name of any of those functions.
const maxPatcher = 32

// patchCall reads the string in jest.mock("./a") and jest.spyOn(a, "b") as a reference, since mocking what does not exist fails.
func (w *walker) patchCall(n node) exprID {
	function, first := n.First().Text(), n.Field("arguments").First()
	switch {
	case len(function) > maxPatcher:
	case mocksModule(function) && isFixedString(first) && !strings.Contains(first.Next().Next().Text(), "virtual"):
		module := w.importOf(inside(first), facts.Deferred)
		if strings.HasPrefix(function, "vi.") && first.Next().Exists() { // with a factory, Vitest does not look for the file
			w.tolerate(module)
		}
	case mocksMember(function) && isFixedString(first.Next()):
		call := w.call(n, 0)
		if call != 0 {
			object, name := w.ExprList(facts.List(w.Exprs[call].B))[0], inside(first.Next())
			w.Add(facts.Expr{Op: facts.OpMember, Role: facts.Read, Name: w.Str(w.source(name)), A: int32(object), Start: name.start})
		}
		return call
	}
	return lang.Pass
}
