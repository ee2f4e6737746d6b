package changes

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/base/lists"
)

// sideOf returns the work that leads from one text of a.ts to another.
func sideOf(before, after string) *Side {
	return newSide(Texts{"a.ts": &before}, Texts{"a.ts": &after}, nil)
}

func TestSidesClashOnlyOverOneSymbol(t *testing.T) {
	const (
		twins     = "export class A { static run(a: %s) {} run(a: %s) {} }"
		overloads = "export function f(a: string): %s; export function f(a: number): %s; export function f(a: any) {}"
	)
	for _, c := range []struct {
		name, base, ours, theirs string
		want                     []string
	}{
		{"a static and an instance method", fmt.Sprintf(twins, "A", "A"), fmt.Sprintf(twins, "B", "A"), fmt.Sprintf(twins, "A", "C"), nil},
		{"one of those", fmt.Sprintf(twins, "A", "A"), fmt.Sprintf(twins, "B", "A"), fmt.Sprintf(twins, "C", "A"), []string{"a.ts::A.run@static"}},
		{"two overloads", fmt.Sprintf(overloads, "A", "A"), fmt.Sprintf(overloads, "B", "A"), fmt.Sprintf(overloads, "A", "C"), nil},
		{"one overload", fmt.Sprintf(overloads, "A", "A"), fmt.Sprintf(overloads, "B", "A"), fmt.Sprintf(overloads, "C", "A"), []string{"a.ts::f"}},
		{"an overload of a removed function", fmt.Sprintf(overloads, "A", "A"), fmt.Sprintf(overloads, "B", "A"), "", []string{"a.ts::f"}},
		{"a new type and a new value", "", "export type A = 1", "export const A = 1", nil},
		{"a new type and a new class", "", "export type A = 1", "export class A {}", []string{"a.ts::A"}},
		{"the same change", "export const a = 1", "export const a = 2", "export const a = 2", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			clashes := sameDeclarations(sideOf(c.base, c.ours), sideOf(c.base, c.theirs))
			symbols := lists.Map(clashes, func(c Clash) string { return c.Symbol })
			if diff := cmp.Diff(lists.NotNil(c.want), symbols); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestASideWithTooManyAssetsSaysWhatWasNotSearched(t *testing.T) {
	paths := []string{"app.py", "tsconfig.json"}
	for i := range maxOtherFiles {
		paths = append(paths, fmt.Sprintf("pages/%04d.html", i))
	}
	if files, leftOut := filesToCompare(paths); len(files) != len(paths) || leftOut != nil {
		t.Errorf("at the limit, %d files were left out", len(leftOut))
	}
	files, leftOut := filesToCompare(append(paths, "pages/last.html"))
	if diff := cmp.Diff([]string{"app.py", "tsconfig.json"}, files); diff != "" {
		t.Error(diff)
	}

	clashes, err := Clashes(t.Context(), nil, sideOf("export function f() {}", ""), newSide(nil, nil, leftOut))
	want := []Clash{{Kind: UnseenUse, Here: "a.ts:1", There: "pages/0000.html",
		Reason: "2001 changed files that are not source were not searched for names, since the limit is 2000"}}
	if diff := cmp.Diff(want, clashes); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
