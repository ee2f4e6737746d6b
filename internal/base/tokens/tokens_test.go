package tokens

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCountingInFragmentsIsExact(t *testing.T) {
	parts := []string{"\n", "\n", "\n", " ", "  ", "\t", "\r", "\v", "\u00a0", "\u0085", "/", "//", ")", ":", "'", "s", "'ll", "_", "X", "\u0301", "\xff", "def", "Name", "12", "é", "語"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		want, _ := o200k().Count(text.String())
		if got := Count(text.String()); got != want {
			t.Fatalf("%q has %d tokens, not %d", &text, want, got)
		}
	}
}
