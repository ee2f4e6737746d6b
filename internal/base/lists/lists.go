// Package lists has the few steps that every answer takes with a list, and that the package slices lacks.
// It keeps an empty list apart from nil, since JSON writes the one as [] and the other as null.
package lists

import (
	"cmp"
	"fmt"
	"slices"
)

// Map converts each item. It never returns nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// NotNil returns an empty list in place of nil.
func NotNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// First returns the first count items, or all if there are fewer.
func First[T any](items []T, count int) []T {
	return items[:min(len(items), count)]
}

// TrueFirst compares two items by a property, for a sort that puts first those that have it.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// TrueLast is the reverse of TrueFirst.
func TrueLast(a, b bool) int { return TrueFirst(b, a) }

// Distinct keeps the first of each value. It returns nil for an empty list.
func Distinct[T comparable](items []T) []T {
	var kept []T
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// Abridge returns the first count items, and then "+N" for the rest if there are more.
func Abridge(items []string, count int) []string {
	if len(items) <= count {
		return items
	}
	return append(items[:count:count], fmt.Sprintf("+%d", len(items)-count))
}

// Percentile returns the value at the nearest rank, for a percent from 1 to 100. That of an empty list is zero.
func Percentile[T cmp.Ordered](values []T, percent int) (value T) {
	if len(values) == 0 {
		return value
	}
	rank := (len(values)*percent + 99) / 100
	return slices.Sorted(slices.Values(values))[rank-1]
}
