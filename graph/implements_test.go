package graph_test

import (
	"slices"
	"testing"

	"xfile/graph"
	"xfile/internal/fixture"
)

const implicitInterfaces = `
-- go.mod --
module example.com/m
-- api/api.go --
package api

import (
	"context"
	"io"
	"net"
)

type Item struct{}
type Store interface {
	Put(ctx context.Context, items ...*Item) (n int, err error)
	io.Closer
}
type Sealed interface{ seal() }
type Own struct{}

func (Own) seal() {}

type Empty interface{}
type Opaque interface {
	net.Conn
	Close() error
}
type Queue[T any] interface {
	Push(T)
	Pop() T
}
type Sink interface{ Take([]byte, any) }
-- db/db.go --
package db

import (
	stdcontext "context"

	"example.com/m/api"
)

type Item struct{}
type Entry = api.Item
type closer struct{}

func (closer) Close() error { return nil }

type Exact struct{ closer }
type Aliased struct{ closer }
type Promoted struct{ *Exact }
type Unclosed struct{}
type OtherItem struct{ closer }
type NoPointer struct{ closer }
type Slice struct{ closer }
type OtherResult struct{ closer }
type Field struct {
	closer
	Put func(stdcontext.Context, ...*api.Item) (int, error)
}

func (*Exact) Put(stdcontext.Context, ...*api.Item) (int, error)
func (Aliased) Put(
	_ stdcontext.Context, // a comment
	all ...*Entry,
) (int, error)
func (Unclosed) Put(stdcontext.Context, ...*api.Item) (int, error)
func (OtherItem) Put(stdcontext.Context, ...*Item) (int, error)
func (NoPointer) Put(stdcontext.Context, ...api.Item) (int, error)
func (Slice) Put(stdcontext.Context, []*api.Item) (int, error)
func (OtherResult) Put(stdcontext.Context, ...*api.Item) (int64, error)

type Foreign struct{}

func (Foreign) seal() {}

type Stack[E any] []E
type Ints struct{}
type Mixed struct{}

func (*Stack[A]) Push(A)
func (*Stack[B]) Pop() B
func (Ints) Push(int)
func (Ints) Pop() int
func (Mixed) Push(int)
func (Mixed) Pop() string

type Func func()

func (Func) Take([]uint8, interface{})
`

func TestGoInterfacesAreImplementedByExactSignatures(t *testing.T) {
	index, err := snapshotOf(fixture.Parse(implicitInterfaces).Files).Index(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	check := func(ask func(*graph.Symbol) []*graph.Symbol, path, name string, want ...string) {
		t.Helper()
		var got []string
		for _, symbol := range ask(index.Query().Lookup(path, name)) {
			got = append(got, symbol.QualifiedName)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	check(index.Implementers, "api/api.go", "Store", "Exact", "Aliased", "Promoted")
	check(index.Implementers, "api/api.go", "Store.Put", "Exact.Put", "Aliased.Put")
	check(index.Implementers, "api/api.go", "Sealed", "Own")
	check(index.Implementers, "api/api.go", "Empty")
	check(index.Implementers, "api/api.go", "Opaque")
	check(index.Implementers, "api/api.go", "Queue", "Stack", "Ints")
	check(index.Implementers, "api/api.go", "Sink", "Func")
	check(index.Implemented, "db/db.go", "Promoted", "Store")
	check(index.Implemented, "db/db.go", "Unclosed")
}
