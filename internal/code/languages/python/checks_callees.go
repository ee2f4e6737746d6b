package python

import (
	"slices"

	"xfile/internal/code/checks"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// calleePolicy goes by the code that runs, and not by the overloads or the stub that describe it.
type calleePolicy struct{}

// creatorName is the method that makes an object, before the constructor fills it in.
const creatorName = "__new__"

// ParameterLists implements checks.Callees.
func (calleePolicy) ParameterLists(e *infer.Engine, f *lang.File, call *facts.Expr, callee []infer.Meaning) []checks.ParameterList {
	// A variable that holds a class here may hold an instance later, and then its methods bind.
	member := &f.Exprs[call.A]
	isOnHeldClass := func(m infer.Meaning) bool {
		isPlainMethod := m.Receiver.Is(infer.Class) && !m.Has(facts.Static|facts.ClassBound) && !m.IsKind(facts.KindClass)
		return isPlainMethod && (member.Op != facts.OpMember || !e.NamesCode(f, facts.ExprID(member.A)))
	}
	if slices.ContainsFunc(callee, isOnHeldClass) {
		return nil
	}
	return parameterLists(e, callee)
}

func parameterLists(e *infer.Engine, callee []infer.Meaning) (lists []checks.ParameterList) {
	isOverload := func(m infer.Meaning) bool { return m.Has(facts.Overload) }
	if implementations := infer.Without(callee, isOverload); len(implementations) > 0 {
		callee = implementations
	}
	for _, m := range callee {
		if !m.IsInProject() {
			return nil
		}
		m.Ref = e.Implementation(m.Ref)
		var more []checks.ParameterList
		if m.IsKind(facts.KindClass) {
			more = listsOfClass(e, m.Ref)
		} else if list, isKnown := listOfFunction(e, m); isKnown {
			more = append(more, list)
		}
		if more == nil {
			return nil
		}
		lists = append(lists, more...)
	}
	return lists
}

func listOfFunction(e *infer.Engine, m infer.Meaning) (list checks.ParameterList, isKnown bool) {
	d := m.Decl()
	if !d.Kind.IsCallable() || d.Is(facts.Getter) || !keepsParameters(e, m.Ref) {
		return list, false
	}
	isMethod := d.Kind == facts.KindMethod
	if m.Receiver == nil {
		// Named in its own class's body, a static or class method is still only a descriptor.
		return checks.AllParameters(m.Ref), !isMethod || !d.Is(facts.ClassBound|facts.Static)
	}
	if !isMethod {
		return list, false
	}
	isOnClass := m.Receiver.Kind == infer.Class && !d.Is(facts.ClassBound)
	// __new__ is passed its class like any argument.
	if isOnClass || d.Is(facts.Static) || m.Name() == creatorName {
		return checks.AllParameters(m.Ref), true
	}
	// A method without even a self fails in every call, and that is no caller's fault.
	return checks.BoundParameters(m.Ref), len(m.Params()) > 0
}

// definesNew reports a class whose call may take other arguments than its constructor, and give an object of another class.
func definesNew(e *infer.Engine, class infer.Ref) bool {
	return slices.ContainsFunc(e.Ancestors(class), func(ancestor *infer.Type) bool {
		return ancestor.Kind == infer.Instance && ancestor.Declares(creatorName)
	})
}

func listsOfClass(e *infer.Engine, class infer.Ref) []checks.ParameterList {
	if definesNew(e, class) {
		return nil
	}
	line := e.Ancestors(class)
	for i, ancestor := range line {
		if !ancestor.IsProjectInstance() || mayGetConstructor(e, ancestor.Ref) {
			return nil
		}
		if value := ancestor.File.Lookup(ancestor.ID, constructorName); value != 0 {
			constructors := slices.Clone(e.MeaningsOf(ancestor.File, value))
			for j := range constructors {
				constructors[j].Receiver = ancestor
			}
			return parameterLists(e, constructors)
		}
		if infer.IsRecord(ancestor) {
			return generatedLists(e, line, i)
		}
	}
	return []checks.ParameterList{{}} // object's constructor takes nothing
}

// mayGetConstructor reports a class with a library's decorator, which may write one.
func mayGetConstructor(e *infer.Engine, class infer.Ref) bool {
	return slices.ContainsFunc(class.Decorators(), func(decorator facts.ExprID) bool {
		name, isInProject := e.DecoratorName(class.File, decorator)
		return !isInProject && !isTransparentDecorator(name)
	})
}
