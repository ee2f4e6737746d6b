package python

import "xfile/internal/code/scope"

func (w *walker) matchStatement(n node) {
	var subject exprID
	for _, part := range n.Fields("subject") {
		subject = w.Visit(part)
	}
	if n.Has(",") { // it is a tuple of them
		subject = 0
	}
	start := w.Here()
	branches := []scope.Branch{w.Since(start)} // no case need match
	var refused exprID
	for clause := range n.Field("body").Children() {
		if refused != 0 {
			w.Assume(w.Test(subject, instanceTest(refused)).IfFalse)
		}
		refused = w.Union(refused, w.caseClause(clause, subject))
		branches = append(branches, w.Rewind(start))
	}
	w.Join(start, branches...)
}

// caseClause walks a case. If that takes every instance of a class, as `case A():` does, it returns the class.
func (w *walker) caseClause(clause node, subject exprID) (exhausted exprID) {
	if clause.Has(",") { // its patterns match the subject's items
		subject = 0
	}
	for part := range clause.Children() {
		switch part.Kind() {
		case "case_pattern":
			narrowed := w.pattern(part, subject)
			if subject == 0 || narrowed == subject {
				continue
			}
			w.Refine(w.Place(subject), narrowed)
			if isBareClassPattern(part) && !clause.Has("if_clause") {
				test := exprID(w.Exprs[narrowed].B)
				exhausted = w.Operand(test)
			}
		case "if_clause":
			w.Assume(w.test(part.First()).IfTrue)
		default:
			w.Visit(part)
		}
	}
	return exhausted
}

// isBareClassPattern reports `A()` and `A() as a`.
func isBareClassPattern(n node) bool {
	for n.Kind() == "case_pattern" || n.Kind() == "as_pattern" {
		n = n.First()
	}
	return n.Kind() == "class_pattern" && n.Count() == 1
}

// pattern binds a case's captures, and returns the subject as the pattern narrows it.
func (w *walker) pattern(n node, subject exprID) exprID {
	switch n.Kind() {
	case "case_pattern":
		return w.pattern(n.First(), subject)
	case "identifier":
		w.assignToName(n, assignment{statement: n, value: subject})
	case "dotted_name":
		if n.Count() == 1 { // a plain name captures, and a dotted one is a constant
			return w.pattern(n.First(), subject)
		}
		w.dottedName(n)
	case "as_pattern":
		subject = w.pattern(n.First(), subject)
		w.pattern(n.First().Next(), subject)
	case "class_pattern":
		return w.classPattern(n, subject)
	case "union_pattern":
		var either exprID
		for option := range n.Children() {
			either = w.Union(either, w.pattern(option, subject))
		}
		return either
	case "list_pattern", "tuple_pattern", "dict_pattern", "splat_pattern":
		for part := range n.Children() {
			w.pattern(part, 0)
		}
	}
	return subject
}

func (w *walker) classPattern(n node, subject exprID) exprID {
	class := w.dottedName(n.First())
	instance := w.Guard(subject, w.Add(instanceTest(class)), true)
	for argument := n.First().Next(); argument.Exists(); argument = argument.Next() {
		if name := argument.Child("keyword_pattern").First(); name.Exists() {
			w.pattern(name.Next(), w.Member(instance, name.Text(), name.Start(), 0))
		} else {
			w.pattern(argument, 0)
		}
	}
	return instance
}

func (w *walker) dottedName(n node) exprID {
	value := w.VisitFirst(n)
	for part := n.First().Next(); part.Exists(); part = part.Next() {
		value = w.Member(value, part.Text(), part.Start(), 0)
	}
	return value
}
