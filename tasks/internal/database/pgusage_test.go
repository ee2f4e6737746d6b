package database

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAServerIsListenedToOnlyWhileSomeoneUsesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var isWatched, isListening atomic.Bool
		var current atomic.Pointer[usage]
		u := newUsage(func(isEnding bool) {
			if isEnding && isWatched.Load() {
				current.Load().note()
			}
		})
		current.Store(u)
		defer u.close()
		go u.during(t.Context(), func(ctx context.Context) {
			isListening.Store(true)
			<-ctx.Done()
			isListening.Store(false)
		})
		expect := func(after time.Duration, want bool) {
			t.Helper()
			time.Sleep(after)
			if synctest.Wait(); isListening.Load() != want {
				t.Errorf("after %v more, listening is not %v", after, want)
			}
		}
		expect(idleTimeout/2, true)
		expect(idleTimeout, false)
		u.note()
		expect(0, true)
		isWatched.Store(true)
		expect(10*idleTimeout, true)
		isWatched.Store(false)
		expect(2*idleTimeout, false)
	})
}
