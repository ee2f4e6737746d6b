package related

import (
	"slices"
	"strings"

	"xfile/internal/base/tokens"
)

const (
	// The line "Not shown" names at most maxNotShown entries, and keeps minNotShown even at the cost of a signature.
	maxNotShown = 8
	minNotShown = 3
	// tokensPerNameNotShown is the budget that it takes to afford one name there.
	tokensPerNameNotShown = 40
	// footerShare is the inverse of the share of the budget that the footer may take from signatures.
	footerShare = 4
	// cheapestLine is the fewest tokens that an entry takes.
	cheapestLine = 6
)

func (b *block) fits() bool { return tokens.Fits(b.render(), b.budget) }

// fitToBudget shows everything if that fits. Otherwise it spends the budget on signatures first, and then on docs.
func (b *block) fitToBudget() {
	b.shown = map[*entry]bool{}
	b.documented = map[*entry]bool{}
	for _, e := range b.entries {
		b.shown[e] = true
		b.documented[e] = true
	}
	if b.fits() {
		return
	}
	clear(b.documented)
	b.namesNotShown = maxNotShown
	for len(b.entries) > 0 && len(b.footer) > 0 && !tokens.Fits(strings.Join(b.footer, "\n"), b.budget/footerShare) {
		b.dropFooterLine()
	}
	// The line "Not shown" takes its room only if some signature has to go.
	b.chooseSignatures(0)
	if len(b.shown) < len(b.entries) {
		b.namesNotShown = min(maxNotShown, b.budget/tokensPerNameNotShown)
		b.chooseSignatures(tokens.Count(b.notShown()))
	}
	// Lines are counted one by one, which only estimates the tokens of their sum.
	b.shrinkToFit()
	b.chooseDocs()
	b.shrinkToFit()
}

// chooseSignatures shows the entries that fit beside a reserve.
func (b *block) chooseSignatures(reserve int) {
	clear(b.shown)
	room := b.budget - reserve - tokens.Count(Heading+"\n"+strings.Join(b.footer, "\n"))
	hasHeading := map[string]bool{}
	for _, e := range b.entries {
		if room < cheapestLine {
			break
		}
		cost := tokens.Count(e.line(false))
		if !hasHeading[e.Path] {
			cost += tokens.Count(b.fileHeading(e.Path))
		}
		if cost <= room {
			b.shown[e] = true
			hasHeading[e.Path] = true
			room -= cost
		}
	}
}

func (b *block) chooseDocs() {
	room := b.budget - tokens.Count(b.render())
	for _, e := range b.entries {
		if !b.shown[e] || e.doc() == "" {
			continue
		}
		cost := tokens.Count(e.line(true)) - tokens.Count(e.line(false))
		if cost <= room {
			b.documented[e] = true
			room -= cost
		}
	}
}

// shrinkToFit drops the least useful thing for as long as the block is too large.
func (b *block) shrinkToFit() {
	for !b.fits() {
		hasSpareNames := b.namesNotShown > minNotShown && len(b.shown) < len(b.entries)
		switch {
		case len(b.documented) > 0:
			b.dropLast(b.documented)
		case len(b.shown) > 0 && !hasSpareNames:
			b.dropLast(b.shown)
		case len(b.shown) == 0 && len(b.footer) > 0:
			b.dropFooterLine()
		default:
			b.namesNotShown--
		}
	}
}

func (b *block) dropLast(set map[*entry]bool) {
	for _, e := range slices.Backward(b.entries) {
		if set[e] {
			delete(set, e)
			return
		}
	}
}

// dropFooterLine drops the least useful one. That of the tasks goes last.
func (b *block) dropFooterLine() {
	last := len(b.footer) - 1
	if last > 0 && b.footer[last] == b.tasksLine {
		last--
	}
	b.footer = slices.Delete(b.footer, last, last+1)
}
