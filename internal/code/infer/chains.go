package infer

// Every file of a chain follows it again, so these bound the cost of each.
const (
	maxChain     = 128
	maxAncestors = 200
)

// linked runs one link in a chain of re-exports or base classes, unless that has grown too long.
func linked[V any](e *Engine, link func() V) func() V {
	return func() (value V) {
		if e.links >= maxChain {
			e.lowest = 0
			return value
		}
		e.links++
		value = link()
		e.links--
		return value
	}
}

// decides reports whether a search for a name ends here. One that a limit has cut short
// might have found it, so the next place to look would give a wrong answer.
func (e *Engine) decides(found []meaning) bool { return len(found) > 0 || e.lowest == 0 }

// shortened replaces the ancestors past the limit by one that we cannot see into.
func shortened(line []*Type) []*Type {
	if len(line) <= maxAncestors {
		return line
	}
	return append(line[:maxAncestors:maxAncestors], &Type{kind: external})
}
