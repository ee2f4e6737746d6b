package infer

import (
	"strconv"
	"strings"
	"sync"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// stubFiles holds the facts of each built-in description, for the life of the process.
var stubFiles sync.Map // stubKey → *lang.File

type stubKey struct{ family, module string }

// stubFile returns the built-in description of an external module, or nil, and the module's usual name.
func stubFile(language lang.Language, module string) (file *lang.File, usualName string) {
	asked := stubKey{language.Family(), module}
	if known, ok := stubFiles.Load(asked); ok {
		file = known.(*lang.File)
		return file, file.Path
	}
	stub := language.Stub(module)
	if stub.Text == "" {
		return nil, stub.Module
	}
	// All the names of one module must lead to the same file, or its classes would differ.
	usual := stubKey{asked.family, stub.Module}
	known, ok := stubFiles.Load(usual)
	if !ok {
		known, _ = stubFiles.LoadOrStore(usual, analyzeStub(language, stub))
	}
	stubFiles.Store(asked, known)
	return known.(*lang.File), stub.Module
}

func analyzeStub(language lang.Language, stub lang.Stub) *lang.File {
	blob, err := language.Analyze(stub.Extension, stub.Text)
	if err != nil {
		blob = facts.Skipped(err.Error())
	}
	decoded, _ := facts.Decode(blob) // it has just been encoded
	return &lang.File{File: decoded, Path: stub.Module, Language: language, Builtin: true}
}

// externalMember returns what a stub declares, or else an External that stands for the name.
func (e *Engine) externalMember(module, name string) []Meaning {
	dotted := module + "." + name
	if found, ok := e.externals[dotted]; ok {
		return found
	}
	stub, usualName := stubFile(e.origin.Language, module)
	if stub != nil {
		if value := stub.Lookup(facts.Module, name); value != 0 {
			return e.MeaningsOf(stub, value)
		}
	}
	found := []Meaning{{Other: &Type{Kind: External, Text: usualName + "." + name}}}
	e.externals[dotted] = found
	return found
}

// Builtin returns a new instance of one of the language's own classes, or nil if it has no such class.
func (e *Engine) Builtin(class string, args ...*Type) *Type {
	if class == "" {
		return nil
	}
	if known, ok := e.builtins[class]; ok {
		return &Type{Ref: known, Args: args}
	}
	stub, _ := stubFile(e.origin.Language, e.origin.Language.Builtins())
	if stub == nil {
		return nil
	}
	for _, m := range inSpace(facts.TypeSpace, e.MeaningsOf(stub, stub.Lookup(facts.Module, class))) {
		if m.IsDeclaration() {
			e.builtins[class] = m.Ref
			return &Type{Ref: m.Ref, Args: args}
		}
	}
	return nil
}

// Tuple returns the type of a tuple with some items.
func (e *Engine) Tuple(items []*Type) *Type {
	var anyItem *Type
	for _, item := range items {
		anyItem = Join(anyItem, item)
	}
	tuple := e.Builtin(e.policies.Vocabulary.Tuple, anyItem)
	if tuple != nil {
		tuple.Items = items
	}
	return tuple
}

// literal returns the type of one value of a built-in class.
func (e *Engine) literal(class, text string) *Type {
	t := e.Builtin(class)
	if t != nil {
		t.IsLiteral = true
		t.Text = text
	}
	return t
}

// literalOf evaluates an OpLiteral, which is both a value and a type.
func (e *Engine) literalOf(f *lang.File, x *facts.Expr) *Type {
	words := &e.policies.Vocabulary
	classes := [...]string{
		facts.StringLiteral: words.String, facts.NumberLiteral: words.Number,
		facts.BooleanLiteral: words.Boolean, facts.SymbolLiteral: words.Symbol,
	}
	return e.literal(classes[x.B], f.Text(x.Name))
}

// literalValue is literalOf for a value.
func (e *Engine) literalValue(f *lang.File, x *facts.Expr) *Type {
	t := e.literalOf(f, x)
	if t != nil {
		t.isValue = true
	}
	return t
}

// LiteralAt returns the literal type of a constant whose value has only the type of its class, as
// Python's "r" has str. It returns nil for any other expression, and if the text was not kept.
func (e *Engine) LiteralAt(f *lang.File, id facts.ExprID) *Type {
	words := &e.policies.Vocabulary
	switch x := &f.Exprs[id]; {
	case x.Op == facts.OpString && x.Name != 0:
		return e.literal(words.String, f.Text(x.Name))
	case x.Op == facts.OpNumber && x.B >= 0:
		return e.numberKey(int(x.B))
	case x.Op == facts.OpBoolean:
		return e.literal(words.Boolean, f.Text(x.Name))
	}
	return nil
}

// stringKey and numberKey return the type of a key that is spelled out.
func (e *Engine) stringKey(name string) *Type { return e.literal(e.policies.Vocabulary.String, name) }

func (e *Engine) numberKey(index int) *Type {
	return e.literal(e.policies.Vocabulary.Number, strconv.Itoa(index))
}

// IsPrimitive reports a string, a number or a truth value.
func (e *Engine) IsPrimitive(t *Type) bool {
	if !t.IsBuiltinInstance() {
		return false
	}
	name, words := t.Name(), &e.policies.Vocabulary
	return name == words.String || name == words.Number || name == words.Boolean
}

// isBuiltinCallable reports the built-in class of all functions. Its Items are their parameters, and its type argument their result.
func (e *Engine) isBuiltinCallable(t *Type) bool { return t.IsBuiltin(e.policies.Vocabulary.Callable) }

// globalName returns the name of an External that no import supplies. Every name that nothing declares is taken for such a one.
func (e *Engine) globalName(t *Type) (name string, isGlobal bool) {
	if !t.Is(External) {
		return "", false
	}
	return strings.CutPrefix(t.Text, e.origin.Language.Builtins()+".")
}

// IsPredeclared reports an External that is one of the language's own names, such as Go's int.
func (e *Engine) IsPredeclared(t *Type) bool {
	name, isGlobal := e.globalName(t)
	return isGlobal && e.origin.Language.IsPredeclared(name)
}
