package facts

import "testing"

func TestEveryOpSaysWhatItsOperandsAre(t *testing.T) {
	for op, row := range operands {
		if row[0] == unlisted {
			t.Errorf("Op number %d has no row in operands", op)
		}
	}
}
