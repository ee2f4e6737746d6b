package graph

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestAPanicInParallelWorkReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for failing := range 2 { // one of the two items runs on the other goroutine
		var bothStarted sync.WaitGroup
		bothStarted.Add(2)
		cause := func() (cause any) {
			defer func() { cause = recover() }()
			inParallel(2, 1, func(i int) {
				bothStarted.Done()
				bothStarted.Wait()
				if i == failing {
					panic("a bug")
				}
			})
			return nil
		}()
		if !strings.HasPrefix(fmt.Sprint(cause), "a bug") {
			t.Errorf("item %d: recovered %v", failing, cause)
		}
	}
}
