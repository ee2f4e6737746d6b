package e2e

import (
	"slices"
	"testing"
)

const hierarchies = `
-- py/shapes.py --
class Shape:
    def area(self): ...

def measure(shape: Shape):
    return shape.area()
-- py/square.py --
from shapes import Shape, measure

class Square(Shape):
    def area(self): ...

class Tile(Square):
    def area(self): ...

def report():
    measure(Square())
-- ts/shapes.ts --
export interface Shape {
  area(): number;
}
export const measure = (shape: Shape) => shape.area();
-- ts/square.ts --
import { type Shape, measure } from "./shapes";
export class Square implements Shape {
  area() { return 1; }
}
export class Tile extends Square {
  area() { return 2; }
}
export function report() { measure(new Square()); }
-- go/go.mod --
module example.com/shapes
-- go/shapes.go --
package shapes

type Shape interface {
	Area() float64
}

func Measure(shape Shape) float64 { return shape.Area() }
-- go/square/square.go --
package square

import "example.com/shapes"

type Square struct{}

func (*Square) Area() float64 { return 1 }

type Tile struct{ Square }

type Room struct{}

func (Room) Area() int { return 1 }

func Report() { shapes.Measure(&Square{}) }
`

// expanded prepares a hierarchy at some text, takes one step, and returns the names found.
func (e *editor) expanded(prepare, step, name, text string) (names []string) {
	e.t.Helper()
	items := decode[[]object](e.t, e.result("textDocument/"+prepare, e.at(name, text)))
	if len(items) != 1 {
		e.t.Fatalf("%s at %q in %s gave %v, want one item", prepare, text, name, items)
	}
	type named struct{ Name string }
	for _, found := range decode[[]struct {
		named
		From, To named
	}](e.t, e.result(step, object{"item": items[0]})) {
		names = append(names, found.Name+found.From.Name+found.To.Name)
	}
	slices.Sort(names)
	return names
}

func TestHierarchiesInEachLanguage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		shapes, square, area, measure, report string
		types, methods                        []string
		subtypes, tileSupertypes, reportCalls []string
	}{
		{"py/shapes.py", "py/square.py", "area", "measure", "report",
			[]string{"py/square.py:3", "py/square.py:6"}, []string{"py/square.py:4", "py/square.py:7"},
			[]string{"Square"}, []string{"Square"}, []string{"Square", "measure"}},
		{"ts/shapes.ts", "ts/square.ts", "area", "measure", "report",
			[]string{"ts/square.ts:2", "ts/square.ts:5"}, []string{"ts/square.ts:3", "ts/square.ts:6"},
			[]string{"Square"}, []string{"Square"}, []string{"Square", "measure"}},
		{"go/shapes.go", "go/square/square.go", "Area", "Measure", "Report",
			[]string{"go/square/square.go:5", "go/square/square.go:9"}, []string{"go/square/square.go:7"},
			[]string{"Square", "Tile"}, []string{"Shape", "Square"}, []string{"Measure"}},
	} {
		t.Run(c.shapes, func(t *testing.T) {
			e := newSandbox(t, hierarchies).withEnv("XFILE_NO_DAEMON=1").editor()
			equal(t, e.places("textDocument/implementation", e.at(c.shapes, "Shape")), c.types)
			equal(t, e.places("textDocument/implementation", e.at(c.shapes, c.area)), c.methods)

			const types, calls = "prepareTypeHierarchy", "prepareCallHierarchy"
			equal(t, e.expanded(types, "typeHierarchy/subtypes", c.shapes, "Shape"), c.subtypes)
			equal(t, e.expanded(types, "typeHierarchy/supertypes", c.square, "Square"), []string{"Shape"})
			equal(t, e.expanded(types, "typeHierarchy/supertypes", c.square, "Tile"), c.tileSupertypes)

			equal(t, e.expanded(calls, "callHierarchy/incomingCalls", c.shapes, c.measure), []string{c.report})
			equal(t, e.expanded(calls, "callHierarchy/incomingCalls", c.shapes, c.area), []string{c.measure})
			equal(t, e.expanded(calls, "callHierarchy/outgoingCalls", c.shapes, c.measure), []string{"Shape." + c.area})
			equal(t, e.expanded(calls, "callHierarchy/outgoingCalls", c.square, c.report), c.reportCalls)
		})
	}
}
