package graph

import (
	"cmp"
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// This file words what is wrong with an unknown name, and what may have been meant.

func (x *examination) explain(u unknownName, lack lang.Assessment) string {
	var reason string
	switch lacker := u.lacker(); {
	case u.File.Exprs[u.Expr].Op == facts.OpImport:
		reason = "there is no module " + u.Name
	case isMember(u.Absence) && isWholeExport(u.Owners[0]):
		reason = lacker.Path + " has no " + u.Name
	case isMember(u.Absence) && lacker.Name == "":
		reason = "this object has no member " + u.Name
	case isMember(u.Absence):
		reason = lacker.QualifiedName + " has no member " + u.Name
	case u.File.Exprs[u.Expr].Op == facts.OpName:
		reason = u.Name + " is not declared"
	case len(u.Owners) > 0:
		reason = lacker.Path + " has no " + u.Name
	default:
		reason = u.Module.Folders[0] + " has no " + u.Name
	}
	if lack.Certainty == lang.Unseen {
		return withSupplier(reason, lack)
	}
	return reason + x.suggestion(u, lack.Candidates)
}

func withSupplier(reason string, lack lang.Assessment) string {
	if lack.Certainty != lang.Unseen {
		return reason
	}
	return reason + ", unless " + cmp.Or(lack.Supplier, "a part that could not be read") + " supplies it"
}

func (x *examination) suggestion(u unknownName, candidates []string) string {
	if !isMember(u.Absence) && u.File.Exprs[u.Expr].Op != facts.OpImport {
		for _, f := range x.spellingsOf(u.Name).exported {
			isLacker := slices.ContainsFunc(u.Owners, func(owner infer.Ref) bool { return owner.File.Path == f.Path })
			if f.Language.Family() == u.File.Language.Family() && !isLacker && f.Path != u.File.Path {
				return "; " + f.Path + " has one"
			}
		}
	}
	isImport := u.File.Exprs[u.Expr].Op == facts.OpImport
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool {
		isKey := !isImport && strings.ContainsAny(name, " .([=")
		return name == "" || name == u.Name || isKey || strings.HasPrefix(name, "__")
	})
	nearest, edits := text.Nearest(u.Name, candidates)
	isFar := u.File.Exprs[u.Expr].Op == facts.OpName && edits > len(u.Name)/2 // any name at all is in scope there
	if nearest == "" || isFar {
		return ""
	}
	return "; the nearest is " + nearest
}
