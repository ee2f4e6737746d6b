package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/lists"
)

// table has its rows in the order in which they were first filled.
type table struct {
	rows    []row
	columns []*column
}

type row struct{ label, target string }

type column struct {
	table *table
	name  string
	cells map[row]string
}

func (t *table) column(name string) *column {
	c := &column{t, name, map[row]string{}}
	t.columns = append(t.columns, c)
	return c
}

func (c *column) set(label, target, format string, values ...any) {
	r := row{label, target}
	if c.cells[r] = fmt.Sprintf(format, values...); !slices.Contains(c.table.rows, r) {
		c.table.rows = append(c.table.rows, r)
	}
}

func (t *table) String() string {
	var out strings.Builder
	line := func(first, last string, cell func(*column) string) {
		out.WriteString("| " + first)
		for _, c := range t.columns {
			out.WriteString(" | " + cell(c))
		}
		out.WriteString(" | " + last + " |\n")
	}
	line("", "Target", func(c *column) string { return "`" + c.name + "`" })
	out.WriteString(strings.Repeat("|---", len(t.columns)+2) + "|\n")
	for _, r := range t.rows {
		line(r.label, r.target, func(c *column) string { return c.cells[r] })
	}
	return out.String()
}

func median[T cmp.Ordered](values []T) T { return lists.Percentile(values, 50) }

func brief(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < 500*time.Millisecond:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	case d < 10*time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func ratio[T time.Duration | int | int64](a, b T) float64 { return float64(a) / float64(b) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func machine() string {
	find := func(file, pattern string) string {
		content, _ := os.ReadFile(file) // only Linux has them
		if match := regexp.MustCompile(pattern).FindSubmatch(content); match != nil {
			return string(match[1])
		}
		return "unknown"
	}
	return fmt.Sprintf("Measured on %d cores (%s), %s/%s, with %s. The load average was %s at the start.", runtime.NumCPU(),
		find("/proc/cpuinfo", `model name\s*: (.*)`), runtime.GOOS, runtime.GOARCH, runtime.Version(), find("/proc/loadavg", `^(\S+)`))
}
