// Package collector paces the garbage collector of the program that imports it.
//
// It does so while packages are still being initialised, since they allocate enough to start a
// collection. Importing none of ours puts it ahead of them.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallestHeap spares a first answer a dozen collections that would free next to nothing.
	smallestHeap = 24 << 20
	// The runtime's own smallest heap is 4 MB times the growth.
	greatestGrowth = 100 * smallestHeap / (4 << 20)
	// leastGrowth is under half the usual, and cheap: most of the heap is facts, which hold no pointers.
	leastGrowth = 40
)

func init() { pace() }

// pace sets by how many percent the heap may grow, again after each collection while it is small.
func pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := min(greatestGrowth, max(leastGrowth, int(100*smallestHeap/(live[0].Value.Uint64()+1))-100))
	debug.SetGCPercent(growth)
	if growth > leastGrowth {
		runtime.AddCleanup(new([64]byte), func(struct{}) { pace() }, struct{}{})
	}
}
