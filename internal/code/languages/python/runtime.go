package python

import "xfile/internal/code/facts"

// This file finds the code that makes names at run time. There, a name that the source lacks may exist.

// noteRuntimeNames looks at a call.
func (w *walker) noteRuntimeNames(call node) {
	function, arguments := call.First(), call.Field("arguments")
	if !isNamePath(function) {
		return
	}
	switch lastName(function) {
	case "globals":
		if w.Flags&facts.OpenExports == 0 && !isOnlyConsulted(call) {
			w.Flags |= facts.OpenExports
		}
	case "exec", "execfile":
		hasOwnNamespace := arguments.Count() > 1
		if function.Kind() == "identifier" && !hasOwnNamespace {
			w.Flags |= facts.OpenExports
		}
	case "update", "setdefault":
		w.noteNamespaceChange(function.Field("object"))
	case "setattr":
		if !isFixedString(arguments.First().Next()) {
			w.noteSetMember(arguments.First())
		}
	case "__setattr__", "update_wrapper":
		w.noteSetMember(arguments.First())
	}
}

// isOnlyConsulted reports the dictionary in `d[key]`, `d.method` and `key in d`. What changes it there is noted on its own.
func isOnlyConsulted(dictionary node) bool {
	switch parent := dictionary.Parent(); parent.Kind() {
	case "subscript", "attribute":
		return parent.First().Span() == dictionary.Span()
	case "comparison_operator", "for_statement", "for_in_clause":
		return true
	}
	return false
}

// noteNamespaceChange looks at a dictionary that is being changed, which may hold the names of a module or an object.
func (w *walker) noteNamespaceChange(dictionary node) {
	argument := dictionary.Field("arguments").First()
	switch {
	case dictionary.Field("attribute").Text() == "__dict__":
		w.noteSetMember(dictionary.Field("object"))
	case isCallOf(dictionary, "vars") && argument.Exists():
		w.noteSetMember(argument)
	case isCallOf(dictionary, "globals"), isModuleTable(dictionary):
		w.Flags |= facts.OpenExports
	case isCallOf(dictionary, "locals"), isCallOf(dictionary, "vars"):
		if w.Current == w.Root {
			w.Flags |= facts.OpenExports
		} else if w.class != nil {
			w.Decls[w.class.decl].Flags |= facts.Dynamic
		}
	}
}

// noteSetMember records that an object is given members.
func (w *walker) noteSetMember(object node) {
	switch {
	case w.class != nil && isOwnObject(firstObject(object)):
		w.Decls[w.class.decl].Flags |= facts.Dynamic
	case isFromModuleTable(object):
		w.Flags |= facts.OpenExports | facts.SetsMembers
	default:
		w.Flags |= facts.SetsMembers
	}
}

// isOwnObject reports the usual ways in which a method names its instance or its class.
func isOwnObject(n node) bool {
	if isCallOf(n, "type") {
		n = n.Field("arguments").First()
	}
	return n.Text() == "self" || n.Text() == "cls"
}

func isModuleTable(n node) bool {
	return n.Kind() == "attribute" && n.First().Text() == "sys" && lastName(n) == "modules"
}

// isFromModuleTable reports what is taken from sys.modules, in any way.
func isFromModuleTable(n node) bool {
	for n.Kind() == "attribute" || n.Kind() == "subscript" || n.Kind() == "call" {
		if isModuleTable(n) {
			return true
		}
		n = n.First()
	}
	return false
}
