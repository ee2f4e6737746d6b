//go:build unix

package e2e

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// addGoAPI adds what the public packages of some source export. As in the Go project's own api files,
// a compatible change only adds facts, and an incompatible one takes at least one away.
func (all surface) addGoAPI(t *testing.T, source string) {
	t.Helper()
	// With the flags that built the commands, the packages need no compiling.
	config := &packages.Config{Context: t.Context(), Dir: source, Mode: packages.NeedName | packages.NeedTypes, BuildFlags: buildFlags}
	public, err := packages.Load(config, "xfile/analysis", "xfile/graph", "xfile/tasks")
	must(t, err)
	for _, pkg := range public {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		for _, name := range pkg.Types.Scope().Names() {
			if declared := pkg.Types.Scope().Lookup(name); declared.Exported() {
				all.add("go "+pkg.Name, declarationFacts(declared)...)
			}
		}
	}
}

func declarationFacts(declared types.Object) []string {
	name, typ := declared.Name(), declared.Type()
	switch declared := declared.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, spelling(typ), declared.Val().ExactString())}
	case *types.Func:
		return []string{"func " + name + strings.TrimPrefix(spelling(typ), "func")}
	case *types.Var:
		return []string{"var " + name + " " + spelling(typ)}
	}
	return append(typeFacts(name, typ), methodFacts(name, typ)...)
}

func typeFacts(name string, typ types.Type) (facts []string) {
	if types.Comparable(typ) {
		facts = append(facts, "type "+name+" is comparable")
	}
	switch underlying := typ.Underlying().(type) {
	case *types.Struct:
		return append(facts, fieldFacts(name, underlying)...)
	case *types.Interface:
		// One more method would break the users' own implementations.
		return append(facts, fmt.Sprintf("type %s interface of %d methods", name, underlying.NumMethods()))
	default:
		return append(facts, "type "+name+" "+spelling(underlying))
	}
}

func fieldFacts(owner string, structure *types.Struct) []string {
	facts := []string{"type " + owner + " struct"}
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if !field.Exported() {
			continue
		}
		facts = append(facts, fmt.Sprintf("field %s.%s %s", owner, field.Name(), spelling(field.Type())))
		if field.Embedded() {
			facts = append(facts, fmt.Sprintf("field %s.%s is embedded", owner, field.Name()))
		}
		if key, _, _ := strings.Cut(reflect.StructTag(structure.Tag(i)).Get("json"), ","); key != "" {
			facts = append(facts, fmt.Sprintf("field %s.%s has the JSON key %s", owner, field.Name(), key))
		}
	}
	return facts
}

// methodFacts covers both method sets, so a receiver may change from a pointer to a value but not back.
func methodFacts(name string, typ types.Type) (facts []string) {
	for receiver, receiverType := range map[string]types.Type{name: typ, "*" + name: types.NewPointer(typ)} {
		for selection := range types.NewMethodSet(receiverType).Methods() {
			if method := selection.Obj(); method.Exported() {
				signature := strings.TrimPrefix(spelling(method.Type()), "func")
				facts = append(facts, fmt.Sprintf("method (%s) %s%s", receiver, method.Name(), signature))
			}
		}
	}
	return facts
}

// spelling writes a type without what may change freely: the names of parameters, and the folders of packages.
func spelling(typ types.Type) string { return types.TypeString(unnamed(typ), (*types.Package).Name) }

func unnamed(typ types.Type) types.Type {
	signature, isFunction := typ.(*types.Signature)
	if !isFunction {
		return typ
	}
	parameters, results := unnamedTuple(signature.Params()), unnamedTuple(signature.Results())
	return types.NewSignatureType(nil, nil, nil, parameters, results, signature.Variadic())
}

func unnamedTuple(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for variable := range tuple.Variables() {
		variables = append(variables, types.NewParam(0, nil, "", unnamed(variable.Type())))
	}
	return types.NewTuple(variables...)
}
