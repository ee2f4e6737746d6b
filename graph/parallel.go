package graph

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work for 0 to count-1. It uses another goroutine for each
// perWorker items, up to the number of processors.
func inParallel(count, perWorker int, work func(i int)) {
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count/perWorker) - 1 {
		helpers.Go(run)
	}
	run()
	helpers.Wait()
}
