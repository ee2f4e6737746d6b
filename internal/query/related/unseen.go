package related

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"xfile/graph"
)

// UnseenGroup is some unseen places that one line can tell of.
type UnseenGroup struct {
	Kind graph.UnseenKind
	// Name is empty unless the places all concern one.
	Name    string
	Message string
	// Places are path:line or a path, those most worth a look first.
	Places []string
}

// maxUnseenGroups keeps the account brief enough to be read. There are no more kinds than this.
const maxUnseenGroups = 5

// kindsInOrder puts first what is most likely to hide a use.
var kindsInOrder = []graph.UnseenKind{graph.Unread, graph.Namesake, graph.Unchecked, graph.TextMention, graph.Outside}

// GroupUnseen makes a group for each name and each reason. If that gives too many, those of one kind share a group.
func GroupUnseen(all []graph.Unseen, isTest func(path string) bool) (groups []UnseenGroup) {
	byKind := map[graph.UnseenKind][][]graph.Unseen{}
	count := 0
	for _, u := range all {
		parts := byKind[u.Kind]
		i := slices.IndexFunc(parts, func(part []graph.Unseen) bool { return part[0].Name == u.Name && part[0].Reason == u.Reason })
		if i < 0 {
			i, parts = len(parts), append(parts, nil)
			count++
		}
		parts[i] = append(parts[i], u)
		byKind[u.Kind] = parts
	}
	for count > maxUnseenGroups {
		largest := slices.MaxFunc(kindsInOrder, func(a, b graph.UnseenKind) int { return len(byKind[a]) - len(byKind[b]) })
		count -= len(byKind[largest]) - 1
		byKind[largest] = [][]graph.Unseen{slices.Concat(byKind[largest]...)}
	}
	for _, kind := range kindsInOrder {
		for _, part := range byKind[kind] {
			groups = append(groups, groupOf(part, isTest))
		}
	}
	return groups
}

func groupOf(part []graph.Unseen, isTest func(path string) bool) UnseenGroup {
	names, reasons := map[string]bool{}, map[string]bool{}
	for _, u := range part {
		names[u.Name], reasons[u.Reason] = true, true
	}
	part = mostTellingFirst(part, isTest)
	group := UnseenGroup{Kind: part[0].Kind}
	if len(names) == 1 {
		group.Name = part[0].Name
	}
	seen := map[string]bool{}
	for _, u := range part {
		place := u.Path
		if u.Line > 0 {
			place = fmt.Sprintf("%s:%d", u.Path, u.Line)
		}
		if !seen[place] {
			seen[place] = true
			group.Places = append(group.Places, place)
		}
	}
	switch subject := ListSome(slices.Sorted(maps.Keys(names)), 3); group.Kind {
	case graph.Namesake:
		group.Message = "a use that may mean " + subject + ", on something that xfile cannot identify"
	case graph.TextMention:
		group.Message = "text that mentions " + subject
	case graph.Unchecked:
		group.Message = "a use of " + subject + " that xfile cannot compare with its new signature"
	case graph.Unread:
		group.Message = "not read in full: " + part[0].Reason
	default:
		group.Message = part[0].Reason
	}
	return group
}

// mostTellingFirst gives each file and name one place before any gets a second, and code before tests.
func mostTellingFirst(part []graph.Unseen, isTest func(path string) bool) []graph.Unseen {
	const inTest, repeated = 1, 2
	ranks, seen := map[graph.Unseen]int{}, map[[2]string]bool{}
	for _, u := range part {
		if isTest(u.Path) {
			ranks[u] = inTest
		}
		if key := [2]string{u.Path, u.Name}; seen[key] {
			ranks[u] += repeated
		} else {
			seen[key] = true
		}
	}
	return slices.SortedStableFunc(slices.Values(part), func(a, b graph.Unseen) int { return cmp.Compare(ranks[a], ranks[b]) })
}

// maxPlacesInLine is how many places a line names.
const maxPlacesInLine = 6

// UnseenLine words a group, of whose count places the first few are given.
func UnseenLine(message string, places []string, count int) string {
	others := slices.Clone(places[1:min(len(places), maxPlacesInLine)])
	if rest := count - 1 - len(others); rest > 0 {
		others = append(others, fmt.Sprintf("+%d", rest))
	}
	if len(others) == 0 {
		return places[0] + ": " + message
	}
	return fmt.Sprintf("%s: %s (also %s)", places[0], message, strings.Join(others, ", "))
}

func (g UnseenGroup) String() string { return UnseenLine(g.Message, g.Places, len(g.Places)) }
