package python

import (
	"strings"

	"xfile/internal/code/facts"
)

// decoration is what a definition's decorators say about it.
type decoration struct {
	// values holds the decorators whose effect is left to inference.
	values []exprID
	flags  facts.DeclFlags
	// isAccessor marks a property's setter or deleter.
	isAccessor bool
	// shown words the decorators that change how the definition is used.
	shown string
	marks testMarks
}

// flagsByDecorator lists the decorators whose whole effect a flag describes.
var flagsByDecorator = map[string]facts.DeclFlags{
	"staticmethod":     facts.Static,
	"classmethod":      facts.ClassBound,
	"classproperty":    facts.Getter | facts.ClassBound,
	"abstractproperty": facts.Getter | facts.Abstract,
	"overload":         facts.Overload,
	"dataclass":        facts.Record,
	"define":           facts.Record,
	"frozen":           facts.Record,
}

func (w *walker) decorators(n node) decoration {
	var d decoration
	for decorator := range n.Children() {
		if decorator.Kind() != "decorator" {
			continue
		}
		source := decorator.First()
		value := w.Visit(source)
		w.SetRole(value, facts.Called)
		w.warnIfUnusual(facts.UnusualDecorator, source, value)
		d.add(w.decoratorName(source, value), source, value)
		d.marks.add(source)
	}
	return d
}

// decoratorName sees through an import under another name: from typing import overload as _overload.
func (w *walker) decoratorName(decorator node, value exprID) string {
	name := lastName(decorator)
	w.Reaching(value, func(id declID) {
		d := w.Decls[id]
		if imported := w.Exprs[d.Value]; d.Kind == facts.KindImport && imported.Op == facts.OpExport {
			name = w.Text(imported.Name)
		}
	})
	return name
}

func (d *decoration) add(name string, decorator node, value exprID) {
	flags := flagsByDecorator[name]
	switch {
	case flags != 0:
	case strings.HasSuffix(name, "property"): // such as cached_property
		flags = facts.Getter
	case (name == "setter" || name == "deleter") && decorator.Kind() == "attribute":
		d.isAccessor = true
	default:
		d.values = append(d.values, value)
	}
	switch name {
	case "abstractmethod":
		flags = facts.Abstract
	case "override":
		flags = facts.Overriding
	}
	d.flags |= flags

	changesUse := flags&(facts.Static|facts.ClassBound|facts.Getter|facts.Abstract) != 0
	if changesUse || strings.HasSuffix(name, "contextmanager") {
		d.shown += "@" + name + " "
	}
}
