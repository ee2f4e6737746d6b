package tokens

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCountingByLinesIsExact(t *testing.T) {
	parts := []string{"\n", "\n", "\n", " ", "  ", "\t", "\r", "\v", "\u00a0", "\u0085", "/", "//", ")", ":", "'s", "def", "Name", "12", "é", "語"}
	random, counter := rand.New(rand.NewPCG(1, 2)), Counter{}
	for range 5000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		got, want := counter.Count(text.String()), Count(text.String())
		if got != want || !counter.Fits(text.String(), want) || counter.Fits(text.String(), want-1) {
			t.Fatalf("%q has %d tokens, not %d", &text, want, got)
		}
	}
}
