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
		d.add(source, value)
		d.marks.add(source)
	}
	return d
}

func (d *decoration) add(decorator node, value exprID) {
	name := lastName(decorator)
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
