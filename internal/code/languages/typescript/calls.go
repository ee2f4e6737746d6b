package typescript

import (
	"xfile/internal/code/facts"
	"xfile/internal/code/scope"
)

// receiverPosition stands for `this` where a parameter or an argument is given by its position.
const receiverPosition = -1

func (w *walker) call(n node, expected exprID) exprID {
	function, list := n.First(), n.Field("arguments")
	if isFunction(unwrap(function)) && list.Kind() == "arguments" && list.First().Exists() {
		return w.immediateCall(unwrap(function), list)
	}
	call := w.beginCall(n) // the arguments refer to it, so it comes first

	var space [8]exprID
	arguments := space[:0]
	var asserted scope.Condition
	next := list.First()
	switch {
	case list.Kind() == "template_string": // a tag gets the strings, and then each substitution
		w.Visit(list)
		arguments = append(arguments, w.Builtin("Array"), w.Add(facts.Expr{Op: facts.OpSpread}))
		next = node{}
	case next.Exists() && assertsArgument(function):
		asserted = w.condition(next, 0)
		arguments = append(arguments, asserted.Value)
		next = next.Next()
	}
	for ; next.Exists(); next = next.Next() {
		arguments = append(arguments, w.argument(next, call, len(arguments)))
	}
	w.notePush(function, arguments)

	if types := n.Field("type_arguments"); types.Exists() {
		arguments = append(arguments, w.Operation(facts.OpTypeArguments, 0, w.annotations(types)...))
	}
	if call != 0 {
		if expected != 0 {
			arguments = append(arguments, w.Unary(facts.OpExpected, expected, 0))
		}
		w.SetItems(call, arguments)
	}
	w.Assume(asserted.IfTrue)
	return call
}

// beginCall visits the callee, and adds a call without arguments. It returns 0 if the callee is unknown.
func (w *walker) beginCall(n node) exprID {
	function := n.First()
	if function.Kind() == "super" {
		if w.receiver.base == 0 {
			return 0
		}
		return w.Add(facts.Expr{Op: facts.OpCall, Flags: facts.Constructs, A: int32(w.receiver.base),
			Name: w.Str("super"), Start: function.Start()})
	}
	callee := w.Visit(function)
	w.SetRole(callee, facts.Called)
	w.warnOfEval(function, callee)
	w.warnOfDispatch(function)
	w.noteRuntimeNames(function, n.Field("arguments"))
	if n.Kind() == "new_expression" {
		return w.Unary(facts.OpCall, callee, facts.Constructs)
	}
	return w.Unary(facts.OpCall, callee, 0)
}

// immediateCall gives a function that is called where it stands the types of its arguments.
func (w *walker) immediateCall(function, list node) exprID {
	arguments := w.Values(list)
	id := w.nameless(facts.KindFunction, function.Span())
	w.functionBody(id, function, callable{doc: w.docBefore(function.Start()), given: arguments})
	return w.Operation(facts.OpCall, w.Binding(id), arguments...)
}

func (w *walker) argument(n node, call exprID, index int) exprID {
	if call == 0 || !holdsFunction(n, 0) {
		return w.Visit(n)
	}
	expected := w.Part(facts.OpArgument, call, index)
	value := w.expecting(n, expected)
	if value > expected { // an older expression is shared with other places
		w.Exprs[value].Flags |= facts.Contextual
	}
	return value
}

// notePush lets an array that starts empty take its type from what is put into it.
func (w *walker) notePush(function node, arguments []exprID) {
	if len(w.elements) == 0 || function.Kind() != "member_expression" {
		return
	}
	if method := lastName(function); method == "push" || method == "unshift" {
		w.noteElement(function.First(), arguments...)
	}
}

func (w *walker) noteElement(array node, items ...exprID) {
	if slot := w.elements[w.variable(array).FirstDecl()]; slot != 0 {
		w.Grow(slot, w.AnyOf(items))
	}
}
