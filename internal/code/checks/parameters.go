package checks

import (
	"fmt"
	"slices"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// ParameterList is what one signature takes, after the receiver.
type ParameterList struct {
	Parameters []Parameter
	// AnyOrder is set if positional arguments may fill the parameters in another order.
	AnyOrder bool
	// TakesMapping is set if a positional argument may hold the keywords.
	TakesMapping bool
	// TakesAliases is set if a keyword that is no parameter's name may stand for one.
	TakesAliases bool
}

// Parameter is one of a ParameterList.
type Parameter struct {
	Name  string
	Flags facts.DeclFlags
}

// Is reports whether the parameter has any of the flags.
func (p Parameter) Is(flags facts.DeclFlags) bool { return p.Flags&flags != 0 }

func (p Parameter) collects() bool { return p.Is(facts.Variadic | facts.KeywordRest) }

// AllParameters returns what a function takes if its receiver is passed like any argument.
func AllParameters(function infer.Ref) (list ParameterList) {
	for _, id := range function.Params() {
		list.Parameters = append(list.Parameters, Parameter{function.File.Name(id), function.File.Decls[id].Flags})
	}
	return list
}

// BoundParameters returns what a function takes if its receiver is filled in.
func BoundParameters(function infer.Ref) ParameterList {
	list := AllParameters(function)
	if len(list.Parameters) > 0 && list.Parameters[0].Is(facts.Receiver) {
		list.Parameters = list.Parameters[1:]
	}
	return list
}

func (l ParameterList) has(flags facts.DeclFlags) bool {
	return slices.ContainsFunc(l.Parameters, func(p Parameter) bool { return p.Is(flags) })
}

// Accepts reports whether the parameters may take a call.
func (l ParameterList) Accepts(passed Passed) bool { return l.Refusal(passed) == "" }

// Refusal returns why a call does not fit, as the rest of a sentence about its callee, or "".
func (l ParameterList) Refusal(passed Passed) string {
	if l.TakesMapping && (passed.Positional > 0 || passed.MorePositional) {
		return ""
	}
	isGiven := make([]bool, len(l.Parameters))
	positions := 0
	for i, p := range l.Parameters {
		if !p.collects() && !p.Is(facts.KeywordOnly) {
			isGiven[i] = positions < passed.Positional && !l.AnyOrder
			positions++
		}
	}
	if passed.Positional > positions && !l.has(facts.Variadic) {
		return fmt.Sprintf("takes %s, but gets %d", l.wordLimit(positions), passed.Positional)
	}
	// With **kwargs any keyword is taken, even the name of a parameter that is positional only.
	takesAnyKeyword := l.has(facts.KeywordRest)
	for _, keyword := range passed.Keywords {
		i := slices.IndexFunc(l.Parameters, func(p Parameter) bool { return p.Name == keyword && !p.collects() })
		switch {
		case i < 0 && l.TakesAliases:
			return ""
		case i < 0 && !takesAnyKeyword:
			return "has no parameter " + keyword
		case i >= 0 && isGiven[i] && !takesAnyKeyword:
			return "gets " + keyword + " twice, by position and by name"
		case i >= 0:
			isGiven[i] = true
		}
	}
	switch missing := l.missing(isGiven, passed); len(missing) {
	case 0:
		return ""
	case 1:
		return "lacks its argument " + missing[0]
	default:
		return "lacks its arguments " + strings.Join(missing, ", ")
	}
}

func (l ParameterList) wordLimit(positions int) string {
	limit := text.Count(positions, "argument")
	if l.has(facts.KeywordOnly | facts.KeywordRest) {
		limit = text.Count(positions, "positional argument")
	}
	if l.has(facts.Optional) {
		return "at most " + limit
	}
	return limit
}

// missing names the required parameters that a call certainly leaves out.
func (l ParameterList) missing(isGiven []bool, passed Passed) (names []string) {
	for i, p := range l.Parameters {
		mayBeUnpacked := passed.MoreKeywords || passed.MorePositional && !p.Is(facts.KeywordOnly)
		if isGiven[i] || mayBeUnpacked || p.collects() || p.Is(facts.Optional) {
			continue
		}
		if p.Name == "" || p.Name == "_" {
			p.Name = fmt.Sprintf("number %d", i+1)
		}
		names = append(names, p.Name)
	}
	if l.AnyOrder { // each positional argument fills one of them
		return names[min(passed.Positional, len(names)):]
	}
	return names
}

// Extremes returns the shortest and the longest call that the parameters take.
func (l ParameterList) Extremes() (least, most Passed) {
	for _, p := range l.Parameters {
		isRequired := !p.Is(facts.Optional)
		switch {
		case p.Is(facts.Variadic):
			most.MorePositional = true
		case p.Is(facts.KeywordRest):
			most.MoreKeywords = true
		case p.Is(facts.KeywordOnly):
			most.Keywords = append(most.Keywords, p.Name)
			if isRequired {
				least.Keywords = append(least.Keywords, p.Name)
			}
		default:
			most.Positional++
			if isRequired {
				least.Positional = most.Positional
			}
		}
	}
	return least, most
}
