package lists_test

import (
	"testing"

	"xfile/internal/base/lists"
)

func TestPercentilesAreByNearestRank(t *testing.T) {
	values := []int{40, 10, 30, 20}
	for percent, want := range map[int]int{1: 10, 50: 20, 51: 30, 95: 40, 100: 40} {
		if got := lists.Percentile(values, percent); got != want {
			t.Errorf("percentile %d is %d, want %d", percent, got, want)
		}
	}
	if got := lists.Percentile([]int{}, 50); got != 0 {
		t.Errorf("the median of nothing is %d", got)
	}
}
