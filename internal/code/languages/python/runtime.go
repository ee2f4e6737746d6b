package python

import (
	"strings"

	"xfile/internal/code/facts"
)

// This file finds the code that makes names at run time. There, a name that the source lacks may exist.

// noteRuntimeNames looks at a call.
func (w *walker) noteRuntimeNames(call node) {
	function, arguments := call.First(), call.Field("arguments")
	if function.Kind() != "identifier" && function.Kind() != "attribute" {
		return
	}
	switch lastName(function) {
	case "globals":
		// Looking something up in it changes nothing, and an assignment is noted on its own.
		before, after := w.source[:call.Start()], w.source[call.End():]
		if !strings.HasPrefix(after, "[") && !strings.HasPrefix(after, ".") && !strings.HasSuffix(before, " in ") {
			w.Flags |= facts.OpenExports
		}
	case "exec", "execfile":
		if function.Kind() == "identifier" && !arguments.First().Next().Exists() {
			w.Flags |= facts.OpenExports
		}
	case "update", "setdefault":
		w.noteNamespaceChange(function.Field("object"))
	case "setattr":
		if member := arguments.First().Next(); member.Kind() != "string" || member.Has("interpolation") {
			w.noteSetMember(arguments.First())
		}
	case "__setattr__", "update_wrapper":
		w.noteSetMember(arguments.First())
	}
}

// noteNamespaceChange looks at a dictionary that is being changed, which may hold the names of a module or an object.
func (w *walker) noteNamespaceChange(dictionary node) {
	spelled := dictionary.Text()
	isOwnScope := spelled == "locals()" || spelled == "vars()"
	switch {
	case dictionary.Field("attribute").Text() == "__dict__":
		w.noteSetMember(dictionary.Field("object"))
	case dictionary.Field("function").Text() == "vars" && !isOwnScope:
		w.noteSetMember(dictionary.Field("arguments").First())
	case spelled == "globals()", spelled == "sys.modules", isOwnScope && w.Current == w.Root:
		w.Flags |= facts.OpenExports
	case isOwnScope && w.class != nil:
		w.Decls[w.class.decl].Flags |= facts.Dynamic
	}
}

// noteSetMember records that an object is given members.
func (w *walker) noteSetMember(object node) {
	root, _, _ := strings.Cut(object.Text(), ".")
	switch {
	case w.class != nil && (root == "self" || root == "cls" || root == "type(self)"):
		w.Decls[w.class.decl].Flags |= facts.Dynamic
	case strings.HasPrefix(object.Text(), "sys.modules") || strings.Contains(w.source, "sys.modules[__name__]"):
		w.Flags |= facts.OpenExports | facts.SetsMembers
	default:
		w.Flags |= facts.SetsMembers
	}
}
