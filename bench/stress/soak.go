//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Mean waits between the things that are done to the project.
const (
	editPause   = 200 * time.Millisecond
	switchPause = 5 * time.Second
	killPause   = 10 * time.Second
)

// soak is many clients at work on a project that keeps changing.
type soak struct {
	*world
	workers sync.WaitGroup
	edited  atomic.Pointer[unit]
	// lastKill is in Unix nanoseconds.
	lastKill, kills, edits, writes, checked, interrupted, faults atomic.Int64
	// acknowledged holds the text of each task write that was.
	acknowledged sync.Map

	mu    sync.Mutex
	waits []time.Duration // of the requests in this stage
}

func runSoak() error {
	w, err := newWorld()
	if w != nil {
		defer w.remove()
	}
	if err != nil {
		return err
	}
	s := &soak{world: w}
	if _, _, err := s.xfile("task", "add", "Take the comments"); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	for i := range *clients {
		s.workers.Go(func() { (&user{soak: s, isEditor: i%2 == 0}).work(ctx) })
	}
	s.workers.Go(func() { s.every(ctx, editPause, s.editSomething) })
	s.workers.Go(func() { s.every(ctx, switchPause, s.switchBranch) })
	s.runStages()
	s.fail(s.kill()) // what was acknowledged must not depend on an orderly end
	stop()
	s.workers.Wait()
	_, _, err = s.xfile("stop")
	s.fail(err)
	kept := s.checkWrites()
	if logged, _ := os.ReadFile(filepath.Join(s.base, "home", "logs", "errors.log")); len(logged) > 0 {
		s.fail(fmt.Errorf("the shared process logged: %.2000s", logged))
	}
	fmt.Printf("\n%d clients for %v: %d edits, %d branch switches, %d kills\n", *clients, *duration, s.edits.Load(), s.switches.done.Load(), s.kills.Load())
	fmt.Printf("%d answers checked, %d acknowledged task writes looked for, %d requests interrupted by a kill\n", s.checked.Load(), kept, s.interrupted.Load())
	if faults := s.faults.Load(); faults > 0 {
		return fmt.Errorf("%d faults", faults)
	}
	fmt.Println("No fault")
	return nil
}

// runStages gives the last process most of the time, since a kill hides any growth.
func (s *soak) runStages() {
	fmt.Printf("%-22s %9s %8s %8s %8s %8s %9s %11s %12s\n", "Stage", "Requests", "Median", "p99", "Longest", "Heap", "Resident", "Goroutines", "Descriptors")
	quiet := func(context.Context) {}
	s.stage("kills", 4, func(ctx context.Context) { s.every(ctx, killPause, s.kill) })
	s.stage("settling", 1, quiet)
	early := s.stage("steady", 1, quiet)
	s.stage("steady", 1, quiet)
	s.stage("two clients not reading", 1, func(ctx context.Context) { s.fail(s.stall(ctx)) })
	s.stage("steady", 1, quiet)
	late := s.stage("steady", 1, quiet)
	switch {
	case late.PID != early.PID || early.PID == 0:
		s.fail(errors.New("the shared process ended by itself"))
	case late.Heap > early.Heap*5/4+1<<20 || late.Goroutines > early.Goroutines+*clients/2 || late.descriptors > early.descriptors+*clients/4:
		s.fail(errors.New("the shared process grew"))
	case len(late.Clients) < *clients*3/4:
		s.fail(fmt.Errorf("only %d clients use the shared process", len(late.Clients)))
	}
}

// stage lasts some tenths of the soak, and returns the least that the process held in its second half.
func (s *soak) stage(name string, tenths time.Duration, meanwhile func(context.Context)) (least usage) {
	length := *duration * tenths / 10
	ctx, cancel := context.WithTimeout(context.Background(), length)
	defer cancel()
	var disturbing sync.WaitGroup
	disturbing.Go(func() { meanwhile(ctx) })
	for time.Sleep(length / 2); least.PID == 0 && ctx.Err() == nil || sleep(ctx, length/12); {
		if now := s.usage(); least.PID != now.PID {
			least = now
		} else {
			least.Heap, least.resident = min(least.Heap, now.Heap), min(least.resident, now.resident)
			least.Goroutines, least.descriptors = min(least.Goroutines, now.Goroutines), min(least.descriptors, now.descriptors)
		}
	}
	disturbing.Wait()
	s.mu.Lock()
	waits := s.waits
	s.waits = nil
	s.mu.Unlock()
	if slices.Sort(waits); len(waits) == 0 {
		s.fail(errors.New("no request was answered"))
		return least
	}
	ms := func(percent int) float64 { return waits[(len(waits)-1)*percent/100].Seconds() * 1000 }
	fmt.Printf("%-23s %8d %5.1f ms %5.0f ms %5.0f ms %5.1f MB %6d MB %11d %12d\n", name, len(waits), ms(50), ms(99), ms(100),
		float64(least.Heap)/(1<<20), least.resident>>20, least.Goroutines, least.descriptors)
	return least
}

// usage is what the shared process holds. Its PID is 0 if none runs.
type usage struct {
	PID, Goroutines       int
	Heap                  int `json:"live_heap_bytes"`
	Clients               []struct{}
	resident, descriptors int
}

func (s *soak) usage() (u usage) {
	out, _, err := s.xfile("status", "--json")
	if s.fail(err) || s.fail(json.Unmarshal(out, &u)) || u.PID == 0 {
		return u
	}
	// These fail if it has just been killed.
	descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", u.PID))
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", u.PID))
	_, _ = fmt.Sscan(string(pages), new(int), &u.resident)
	u.descriptors, u.resident = len(descriptors), u.resident*os.Getpagesize()
	return u
}

func (s *soak) kill() error {
	pid := s.usage().PID
	if pid == 0 {
		return nil
	}
	s.kills.Add(1)
	s.lastKill.Store(time.Now().UnixNano())
	return syscall.Kill(pid, syscall.SIGKILL)
}

// killedSince allows a second for a killed process to be gone.
func (s *soak) killedSince(start time.Time) bool {
	return time.Unix(0, s.lastKill.Load()).Add(time.Second).After(start)
}

func (s *soak) editSomething() error {
	u := s.units[rand.IntN(len(s.units))]
	if u.switches {
		return nil
	}
	s.edits.Add(1)
	s.edited.Store(u)
	return s.edit(u)
}

var writeSyntax = regexp.MustCompile(`(?m)^\{"type":"task".*"title":"(write-\d+-end)"|"kind":"comment".*"(write-\d+-end)"`)

// checkWrites returns how many were acknowledged. Each must be there, and none twice.
func (s *soak) checkWrites() (acknowledged int) {
	exported, _, err := s.xfile("task", "export")
	s.fail(err)
	found := map[string]int{}
	for _, match := range writeSyntax.FindAllStringSubmatch(string(exported), -1) {
		if found[match[1]+match[2]]++; found[match[1]+match[2]] > 1 {
			s.fail(fmt.Errorf("%s was made twice", match[1]+match[2]))
		}
	}
	for text := range s.acknowledged.Range {
		if acknowledged++; found[text.(string)] == 0 {
			s.fail(fmt.Errorf("%s was acknowledged, and is lost", text))
		}
	}
	return acknowledged
}

func (s *soak) answered(after time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waits = append(s.waits, after)
}

// fail counts an error as a fault, and reports whether there was one.
func (s *soak) fail(err error) bool {
	const mostShown = 20
	if err != nil && s.faults.Add(1) <= mostShown {
		log.Println("FAULT:", err)
	}
	return err != nil
}

func (s *soak) every(ctx context.Context, mean time.Duration, act func() error) {
	for sleep(ctx, rand.N(2*mean)) {
		s.fail(act())
	}
}

// sleep reports whether the context has lasted.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}
