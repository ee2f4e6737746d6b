package graph

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const batchesPerWorker = 4

// inParallel calls work for 0 to count-1. It uses another goroutine for each
// perWorker items, up to the number of processors. A panic on one of those reaches
// the caller, which can recover from it; there it would end the process.
func inParallel(count, perWorker int, work func(i int)) {
	var next atomic.Int64
	// Where items are cheap, workers take several at once, or they would spend their time on the counter.
	batch := max(1, perWorker/batchesPerWorker)
	run := func() {
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= count {
				return
			}
			for i := end - batch; i < min(end, count); i++ {
				work(i)
			}
		}
	}
	var helpers sync.WaitGroup
	var failure atomic.Value
	for range min(runtime.GOMAXPROCS(0), count/perWorker) - 1 {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				}
			}()
			run()
		})
	}
	run()
	helpers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
}
