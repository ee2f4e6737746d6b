package python

import (
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file says what a field means to a constructor that is generated from it, as for a dataclass or a model.

// argumentFlags says whether such a constructor would take a field, and whether it could do without.
func (w *walker) argumentFlags(a assignment) facts.DeclFlags {
	qualifier := lastName(a.annotation)
	isLeftOut := keywordValue(a.source.Field("arguments"), "init").Kind() == "false"
	if !a.annotation.Exists() || qualifier == "ClassVar" || qualifier == "KW_ONLY" || isLeftOut {
		return 0
	}
	isPartial := w.class != nil && w.class.isPartial
	if hasDefault(a) || qualifier == "NotRequired" || isPartial && qualifier != "Required" {
		return facts.Argument | facts.Optional
	}
	return facts.Argument
}

// hasDefault looks into field(…) and Field(…), which describe a field and need not give it a default.
func hasDefault(a assignment) bool {
	if isFieldDescription(a.source) {
		return givesDefault(a.source)
	}
	if a.source.Exists() {
		return a.source.Kind() != "ellipsis"
	}
	// As in Annotated[int, Field(default=1)].
	return a.annotation.Contains(func(part node) bool { return isFieldDescription(part) && givesDefault(part) })
}

func isFieldDescription(n node) bool {
	return n.Kind() == "call" && strings.EqualFold(lastName(n), "field")
}

var isDefaultKeyword = lang.Words("default default_factory factory")

func givesDefault(description node) bool {
	for argument := range description.Field("arguments").Children() {
		switch argument.Kind() {
		case "ellipsis": // pydantic's mark of a required field
		case "keyword_argument":
			if isDefaultKeyword(argument.First().Text()) {
				return true
			}
		default:
			return true
		}
	}
	return false
}
