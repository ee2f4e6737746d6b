package graph_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"xfile/graph"
	"xfile/internal/fixture"
)

func TestOnlyImportTimeCyclesCount(t *testing.T) {
	index := indexOf(t, snapshotOf(fixture.Parse(`
-- a.py --
import os
import b
-- b.py --
from c import thing
-- c.py --
from a import *
thing = 1
-- lazy1.py --
import lazy2
-- lazy2.py --
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import lazy1
def f():
    import lazy1
if __name__ == "__main__":
    import lazy1
-- pkg/__init__.py --
from . import one
-- pkg/one.py --
from . import two
-- pkg/two.py --
`).Files))
	cycles := index.Cycles()
	if len(cycles) != 1 || fmt.Sprint(cycles[0].Files) != "[a.py b.py c.py]" || cycles[0].Range.Start.Line != 2 {
		t.Errorf("cycles: %v", cycles)
	}
	if got := index.CycleThrough("c.py"); fmt.Sprint(got.Files) != "[c.py a.py b.py]" {
		t.Errorf("through c.py: %v", got)
	}
	if got := index.CycleThrough("lazy1.py"); got != nil {
		t.Errorf("through lazy1.py: %v", got)
	}
}

var shop = fixture.Parse(`
-- shop/__init__.py --
from .cart import Cart
-- shop/cart.py --
class Cart:
    def __init__(self): ...
    def total(self): ...
def subtotal(): ...
TOTAL = 1
-- "q" & <b>.py --
import shop.cart
-- app.py --
from shop import Cart
class Gift(Cart):
    def total(self):
        return Cart().total
-- tests/test_app.py --
def total(): ...
patch("shop.cart.Cart.total")
patch("other.cart.Cart.total")
`).Files

func export(t *testing.T, format graph.Format, around string) string {
	t.Helper()
	var out strings.Builder
	if err := indexOf(t, snapshotOf(shop)).Export(&out, format, around); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestExport(t *testing.T) {
	row := func(line int, kind, file string, targetLine int, symbol string) string {
		return fmt.Sprintf(`{"source_file":"app.py","line_number":%d,"relationship_type":%q,"target_file":%q,"target_line":%d,"target_symbol":%q}`,
			line, kind, file, targetLine, symbol)
	}
	want := `{"version":1,"files":["app.py","shop/__init__.py","shop/cart.py"],"cycles":[],"relationships":[` + strings.Join([]string{
		row(1, "import", "shop/__init__.py", 1, ""), row(1, "import", "shop/cart.py", 1, "Cart"),
		row(2, "inheritance", "shop/cart.py", 1, "Cart"), row(3, "override", "shop/cart.py", 3, "Cart.total"),
		row(4, "call", "shop/cart.py", 1, "Cart"), row(4, "reference", "shop/cart.py", 3, "Cart.total"),
	}, ",") + "]}\n"
	if diff := cmp.Diff(want, export(t, graph.JSON, "app.py")); diff != "" {
		t.Error(diff)
	}
	for format, wanted := range map[graph.Format][]string{
		graph.DOT:     {`n0 [label="\"q\" &amp; <b>.py"];`, `n1 -> n3 [label="call, import, inheritance, override, reference"];`},
		graph.Mermaid: {`n0["#quot;q#quot; #amp; #lt;b#gt;.py"]`, `n0 -->|import| n3`},
	} {
		for _, line := range wanted {
			if got := export(t, format, ""); !strings.Contains(got, line) {
				t.Errorf("%s lacks %s:\n%s", format, line, got)
			}
		}
	}
}

func TestUsersAndMentions(t *testing.T) {
	index := indexOf(t, snapshotOf(shop))
	list := func(uses []graph.Relationship) (lines []string) {
		for _, use := range uses {
			lines = append(lines, fmt.Sprint(use.Type, " ", use.Path, ":", use.Range.Start.Line, " ", use.From))
		}
		return lines
	}
	total := index.Query().Lookup("shop/__init__.py", "Cart.total")
	for _, c := range []struct{ got, want []string }{
		{list(index.Users(total)), []string{"override app.py:3 Gift.total", "reference app.py:4 Gift.total"}},
		{list(index.Users(index.Query().Lookup("app.py", "Gift.__init__"))), []string{"call app.py:4 Gift.total"}},
		{list(index.Mentions(total)), []string{"mention tests/test_app.py:2 "}},
		{index.Usage("shop/cart.py")[""], []string{`"q" & <b>.py`, "app.py", "shop/__init__.py"}},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestFindRanks(t *testing.T) {
	index := indexOf(t, snapshotOf(shop))
	for query, want := range map[string]string{
		"total":           "[shop/cart.py::Cart.total app.py::Gift.total tests/test_app.py::total shop/cart.py::TOTAL shop/cart.py::subtotal]",
		"Gift.total":      "[app.py::Gift.total]",
		"shop.cart.Cart":  "[shop/cart.py::Cart]",
		"tests/::total":   "[tests/test_app.py::total]",
		"gift total":      "[app.py::Gift.total]",
		"nothing like it": "[]",
	} {
		matches, _ := index.Find(query, ".", 10)
		if got := fmt.Sprint(matches); got != want {
			t.Errorf("%s:\n got %s\nwant %s", query, got, want)
		}
	}
}

func TestAnIndexFollowsWhatCountsAsVendored(t *testing.T) {
	source := sourceOf(map[string]string{"go.mod": "module app\n", "main.go": "package main\n", "vendor/lib/lib.go": "package lib\n"})
	snapshot := graph.New(graph.FromFS(source), graph.Options{})
	wantFiles := func(want ...string) {
		t.Helper()
		snapshot = snapshot.With(snapshot.Changed()...)
		if diff := cmp.Diff(want, indexOf(t, snapshot).Files()); diff != "" {
			t.Error(diff)
		}
	}
	wantFiles("main.go", "vendor/lib/lib.go")
	source["vendor/modules.txt"] = &fstest.MapFile{Data: []byte("# lib\n")}
	wantFiles("main.go")
	delete(source, "vendor/modules.txt")
	wantFiles("main.go", "vendor/lib/lib.go")
}
