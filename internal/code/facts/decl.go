package facts

import (
	"iter"
	"slices"
	"strings"
)

// Decl is one place that binds a name. A name that is bound again has several.
type Decl struct {
	Kind  Kind
	Space Space
	// Spelling stands for the text of the written type, and is 0 without one. It tells apart
	// what Type does not, such as Go's int and string.
	Spelling Spelling
	Flags    DeclFlags
	Name     Str
	// Parent is the enclosing declaration; for a field or method, its class.
	Parent DeclID
	// First is the earliest declaration of the same name in the same scope.
	First DeclID
	// NameStart is where the name stands, and Start to End the whole declaration.
	NameStart, Start, End int32
	// Type is the written type; for a function, that of its result; for a type
	// parameter, its bound; for an alias, what it stands for; for a class, the type
	// whose structure it has without its methods.
	Type ExprID
	// Value is what is assigned or imported; for a parameter, its default; for a
	// function without a written result, what it returns; for a type parameter, its
	// default type.
	Value ExprID

	detail int32
}

// Detail holds what only functions, types and visible variables have.
type Detail struct {
	// Signature is the declaration on one line, as shown to a reader.
	Signature Str
	// Arguments is what a caller supplies: a function's parameters as written,
	// without the receiver, or a field as a parameter of a generated constructor.
	Arguments Str
	Doc       Str
	// Extends names the type of a member that is declared away from it.
	Extends Str
	// ExactType is the whole source of a method's or an alias's type, in a language that compares
	// types exactly. Expressions keep only what tells a value's members, and so no pointers or lengths.
	ExactType Str
	// Params and TypeParams list declarations, Bases and Decorators expressions.
	Params, TypeParams, Bases, Decorators List
	// Implements lists the types that a class promises to match, and takes nothing from.
	Implements List
	Members    Table
	// BodyStart is where a function's body begins, in a language whose types are all in the signature.
	BodyStart int32

	Fingerprint Fingerprint
}

// Kind says what a declaration declares.
type Kind uint8

// The kinds of declaration.
const (
	KindModule Kind = iota + 1
	KindClass
	KindInterface
	KindAlias
	KindFunction
	KindMethod
	KindVariable
	KindField
	KindParameter
	KindTypeParameter
	KindImport
	KindNamespace
	KindEnum
)

var kindNames = [...]string{"", "module", "class", "interface", "type", "function", "method",
	"variable", "field", "parameter", "type parameter", "import", "namespace", "enum"}

func (k Kind) String() string { return kindNames[k] }

// IsCallable reports whether the kind has parameters and a result.
func (k Kind) IsCallable() bool { return k == KindFunction || k == KindMethod }

// HasInstances reports whether the kind has members and bases.
func (k Kind) HasInstances() bool { return k == KindClass || k == KindInterface }

// Space separates the names of values from those of types, in a language that does.
type Space uint8

// The zero Space is both.
const (
	AnySpace Space = iota
	ValueSpace
	TypeSpace
)

// Admits reports whether a name looked up in s can mean one declared in other.
func (s Space) Admits(other Space) bool { return s == AnySpace || other == AnySpace || s == other }

// DeclFlags describe a declaration.
type DeclFlags uint32

const (
	// Local declarations belong to a function or block.
	Local DeclFlags = 1 << iota
	// Async functions return something to await.
	Async
	// Generator functions yield their Value.
	Generator
	// Static members take no receiver.
	Static
	// ClassBound methods receive the class.
	ClassBound
	// Getter methods are read like fields.
	Getter
	// Overload marks one of several signatures of a function.
	Overload
	// Variadic parameters collect positional arguments.
	Variadic
	// KeywordRest parameters collect keyword arguments.
	KeywordRest
	// KeywordOnly parameters take no positional argument.
	KeywordOnly
	// Optional parameters and members may be left out.
	Optional
	// Receiver parameters are filled in by the object that a method is called on.
	Receiver
	// OnInstance fields are set on instances, not declared in the class's body.
	OnInstance
	// Record classes get a constructor made from their fields.
	Record
	// Structural classes are matched by anything with the same members.
	Structural
	// Bodiless functions are signatures that no implementation follows.
	Bodiless
	// Forwarding fields only pass on the function or class that their Value names.
	Forwarding
	// Exporting fields are a module's exports, and pass on whatever their Value names.
	Exporting
	// Tentative fields declare nothing if a base class has the member.
	Tentative
	// Argument fields are parameters of their class's constructor, if that is generated.
	Argument
	// Positional classes are tuples of their fields.
	Positional
	// Supplier functions give their result to the parameters that bear their name.
	Supplier
	// Placeholder methods do nothing but fail, so only their overrides ever run.
	Placeholder
	// Abstract members must be supplied by a subclass, and Abstract classes may leave them to one.
	Abstract
	// Overriding members say that they replace one of a base.
	Overriding
	// Dynamic types get members that their source does not name: at run time, or by merging with a library's.
	Dynamic
	// HasResult functions return something, in a language that counts results.
	HasResult
	// AllowsVoid parameters have a written type that takes no value at all, so a call may end before them.
	AllowsVoid
	// PositionalOnly parameters take no keyword argument.
	PositionalOnly
	// Constant variables cannot be assigned again.
	Constant
)

// Spelling is a hash of a written type.
type Spelling uint16

// SpellingOf ignores spacing and trailing commas, which formatters change, except between quotes: "," is not ";".
func SpellingOf(written string) Spelling {
	if written == "" {
		return 0
	}
	var hash uint32
	var openQuote byte
	for i := range len(written) {
		c := written[i]
		switch {
		case c == openQuote:
			openQuote = 0
		case openQuote == 0 && (c == '"' || c == '\'' || c == '`'):
			openQuote = c
		}
		isLayout := openQuote == 0 && (c <= ' ' || c == ',' || c == ';')
		if !isLayout {
			hash = hash*31 + uint32(c)
		}
	}
	return Spelling(hash^hash>>16) | 1
}

// Is reports whether the declaration has any of the flags.
func (d *Decl) Is(flags DeclFlags) bool { return d.Flags&flags != 0 }

// QualifiedName joins the names from the top of the file down to d.
func (f *File) QualifiedName(d DeclID) string {
	if f.Decls[d].Parent <= Module && f.Detail(d).Extends == 0 {
		return f.Name(d)
	}
	var names []string
	for ; d > Module; d = f.Decls[d].Parent {
		if extended := f.Detail(d).Extends; extended != 0 {
			names = append(names, f.Name(d), f.Text(extended))
			break
		}
		if name := f.Name(d); name != "" {
			names = append(names, name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// Outline yields the declarations that other files can name. A variable that is
// assigned again appears once, and an overloaded function by its implementation.
func (f *File) Outline() iter.Seq[DeclID] {
	return func(yield func(DeclID) bool) {
		for id := Module + 1; int(id) < len(f.Decls); id++ {
			d := &f.Decls[id]
			if d.Is(Local) || d.Kind == KindImport || d.Name == 0 {
				continue
			}
			if d.Is(Overload) && (f.Flags&Stub == 0 && !d.Is(Bodiless) || d.First != id) {
				continue
			}
			repeats := d.First != id && (d.Kind == KindVariable || d.Kind == KindField || f.Decls[d.First].Is(Getter))
			if !repeats && !yield(id) {
				return
			}
		}
	}
}

// Reaching calls visit with each declaration of this file whose binding can be
// the value e. It reports false if the value may also come from elsewhere.
func (f *File) Reaching(e ExprID, visit func(DeclID)) (complete bool) {
	complete = true
	f.Alternatives(e, func(_ ExprID, leaf *Expr) {
		if leaf.Op == OpBinding || leaf.Op == OpDeclared {
			visit(DeclID(leaf.A))
		} else {
			complete = false
		}
	})
	return complete
}

// maxFlow bounds the search behind each read, or a name that is often bound and read would cost their product.
const maxFlow = 2000

// Alternatives calls visit once for each value that flows into e, looking through
// unions, narrowing, and names that the file binds. Those past the limit are one unknown value.
func (f *File) Alternatives(e ExprID, visit func(ExprID, *Expr)) {
	var stackSpace [8]ExprID
	var seen exprSet // used only from the first union on, which most names do not have
	for stack, steps := append(stackSpace[:0], e), 0; len(stack) > 0; steps++ {
		if steps == maxFlow {
			visit(0, &f.Exprs[0])
			return
		}
		e, stack = stack[len(stack)-1], stack[:len(stack)-1]
		switch x := &f.Exprs[e]; {
		case (seen.count > 0 || x.Op == OpUnion) && !seen.add(e, len(f.Exprs)):
		case x.Op == OpUnion:
			stack = append(stack, ExprID(x.B), ExprID(x.A))
		case x.Op == OpGuard, x.Op == OpAssigned, x.Op == OpName && x.A != 0:
			stack = append(stack, ExprID(x.A))
		default:
			visit(e, x)
		}
	}
}
