package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strconv"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// exactType is a type with all that the engine's types leave out: pointers, lengths and basic
// types. nil is one that could not be read, and matches nothing.
//
// It is read from facts.Detail.ExactType, and only when someone asks who implements what, so the index pays little for it.
type exactType struct {
	form form
	// detail tells apart types of one form: a channel's direction, the names of fields, a length, or an external name.
	detail string
	// declared is the declaration of a namedForm or a variableForm.
	declared infer.Ref
	parts    []*exactType
}

type form uint8

const (
	namedForm       form = iota // a type that the project or a stub declares
	variableForm                // a type parameter
	predeclaredForm             // such as int
	libraryForm                 // a name that we cannot look into
	pointerForm
	sliceForm
	variadicForm
	mapForm
	channelForm
	functionForm
	listForm // parameters or results
	constantForm

	// The rest have more than one spelling: lengths may be constants, members may be embedded, and generic types may be aliases.
	arrayForm
	structForm
	interfaceForm
	instanceForm
)

// exactMethodType returns a method's type. Only the subject's own type parameters may stand for
// anything: those of a type that it embeds already have values, which we do not follow.
func exactMethodType(e *infer.Engine, method infer.Meaning, subject infer.Ref) *exactType {
	declared := method.Owner.DeclaredParameters()
	// A receiver gives them names of its own, as in func (l List[E]).
	named := declared
	if method.Detail().Extends != 0 {
		named = method.DeclaredParameters()
	}
	reader := exactReader{e, method.File, map[string]*exactType{}}
	for i, parameter := range named {
		reader.variables[parameter.Name()] = nil
		if method.Owner.Ref == subject && i < len(declared) {
			reader.variables[parameter.Name()] = &exactType{form: variableForm, declared: declared[i].Ref}
		}
	}
	return reader.parse("func" + method.File.Text(method.Detail().ExactType))
}

// exactReader resolves the names in a type, as one file sees them.
type exactReader struct {
	*infer.Engine
	file      *lang.File
	variables map[string]*exactType
}

func (r exactReader) parse(source string) *exactType {
	written, err := parser.ParseExpr(source)
	if err != nil {
		return nil
	}
	return r.read(written)
}

func (r exactReader) read(written ast.Expr) *exactType {
	if !r.Descend() {
		return nil
	}
	defer r.Ascend()
	switch x := written.(type) {
	case *ast.Ident:
		return r.identifier(x.Name)
	case *ast.SelectorExpr:
		imported := r.TypeOfAll(r.AtTopLevel(r.file, types.ExprString(x.X)))
		return r.named(r.Member(imported, x.Sel.Name))
	case *ast.ParenExpr:
		return r.read(x.X)
	case *ast.BasicLit:
		return r.compound(constantForm, x.Value)
	case *ast.StarExpr:
		return r.compound(pointerForm, "", x.X)
	case *ast.Ellipsis:
		return r.compound(variadicForm, "", x.Elt)
	case *ast.ArrayType:
		if x.Len == nil {
			return r.compound(sliceForm, "", x.Elt)
		}
		return r.compound(arrayForm, "", x.Len, x.Elt)
	case *ast.MapType:
		return r.compound(mapForm, "", x.Key, x.Value)
	case *ast.ChanType:
		return r.compound(channelForm, strconv.Itoa(int(x.Dir)), x.Value)
	case *ast.IndexExpr:
		return r.compound(instanceForm, "", x.X, x.Index)
	case *ast.IndexListExpr:
		return r.compound(instanceForm, "", append([]ast.Expr{x.X}, x.Indices...)...)
	case *ast.FuncType:
		parameters, _ := flattenFields(x.Params)
		results, _ := flattenFields(x.Results)
		parts := []*exactType{r.compound(listForm, "", parameters...), r.compound(listForm, "", results...)}
		return &exactType{form: functionForm, parts: parts}
	case *ast.StructType:
		parts, names := flattenFields(x.Fields)
		return r.compound(structForm, names, parts...)
	case *ast.InterfaceType:
		parts, names := flattenFields(x.Methods)
		return r.compound(interfaceForm, names, parts...)
	}
	return nil
}

func (r exactReader) compound(form form, detail string, parts ...ast.Expr) *exactType {
	t := &exactType{form: form, detail: detail}
	for _, part := range parts {
		t.parts = append(t.parts, r.read(part))
	}
	return t
}

var predeclaredAliases = map[string]string{"byte": "uint8", "rune": "int32"}

func (r exactReader) identifier(name string) *exactType {
	if variable, ok := r.variables[name]; ok {
		return variable
	}
	if name == "any" {
		return &exactType{form: interfaceForm}
	}
	return r.named(r.AtTopLevel(r.file, cmp.Or(predeclaredAliases[name], name)))
}

func (r exactReader) named(found []infer.Meaning) *exactType {
	if len(found) != 1 {
		return nil
	}
	switch m := found[0]; {
	case r.IsPredeclared(m.Other):
		return &exactType{form: predeclaredForm, detail: m.Other.Text}
	case !m.IsDeclaration():
		return &exactType{form: libraryForm, detail: m.Other.Text}
	case m.IsKind(facts.KindAlias):
		return exactReader{Engine: r.Engine, file: m.File}.parse(m.File.Text(m.Detail().ExactType))
	default:
		return &exactType{form: namedForm, declared: m.Ref}
	}
}

// flattenFields gives each name in `a, b T` its own T. It also returns all the names, in one string.
func flattenFields(list *ast.FieldList) (fieldTypes []ast.Expr, names string) {
	if list == nil {
		return nil, ""
	}
	for _, field := range list.List {
		if len(field.Names) == 0 {
			fieldTypes = append(fieldTypes, field.Type)
			names += " "
		}
		for _, name := range field.Names {
			fieldTypes = append(fieldTypes, field.Type)
			names += " " + name.Name
		}
	}
	return fieldTypes, names
}

func (t *exactType) hasSameHead(other *exactType) bool {
	return t.form == other.form && t.detail == other.detail && t.declared == other.declared && len(t.parts) == len(other.parts)
}

// matches reports two types that are certainly the same. It gives each type parameter the first
// type that it meets, and holds it to that.
func (t *exactType) matches(other *exactType, typeArguments map[infer.Ref]*exactType) bool {
	if t == nil || other == nil {
		return false
	}
	if other.form == variableForm && t.form != variableForm {
		t, other = other, t
	}
	if t.form == variableForm && typeArguments != nil {
		if typeArguments[t.declared] == nil {
			typeArguments[t.declared] = other
		}
		return typeArguments[t.declared].matches(other, nil)
	}
	return t.hasSameHead(other) &&
		slices.EqualFunc(t.parts, other.parts, func(a, b *exactType) bool { return a.matches(b, typeArguments) })
}

// differs reports two types that are certainly not the same. It is not the opposite of matches.
func (t *exactType) differs(other *exactType) bool {
	if t.isUncertain() || other.isUncertain() {
		return false
	}
	if t.isFromLibrary() || other.isFromLibrary() { // it may be an alias of anything but the project's own types
		return t.isFromProject() || other.isFromProject()
	}
	if !t.hasSameHead(other) {
		return true
	}
	for i, part := range t.parts {
		if part.differs(other.parts[i]) {
			return true
		}
	}
	return false
}

func (t *exactType) isUncertain() bool {
	return t == nil || t.form == variableForm || t.form >= arrayForm
}

func (t *exactType) isFromLibrary() bool {
	return t.form == libraryForm || t.form == namedForm && t.declared.File.Builtin && t.declared.File.Path != builtins
}

func (t *exactType) isFromProject() bool { return t.form == namedForm && !t.declared.File.Builtin }
