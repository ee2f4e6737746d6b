package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"xfile/bench/internal/tool"
)

// folder returns a new empty folder. If that fails, so does its first use.
func (b *bench) folder() string {
	folder, _ := os.MkdirTemp(b.scratch, "")
	return folder
}

// home runs programs in a checkout, with caches that start empty and none of the user's settings.
type home struct{ bin, root, folder string }

func (b *bench) newHome(root string) home { return home{b.bin, root, b.folder()} }

// goCaches lets gopls find the modules and the toolchain's work, as it does on a developer's machine.
var goCaches = sync.OnceValue(func() (variables []string) {
	for _, name := range []string{"GOMODCACHE", "GOCACHE"} {
		value, _ := tool.Run("", "go", "env", name) // without go there is no gopls
		variables = append(variables, name+"="+value)
	}
	return variables
})

func (h home) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir = h.root
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.folder, "XFILE_HOME=" + filepath.Join(h.folder, "xfile"),
		"DO_NOT_TRACK=1", "CODEGRAPH_NO_DAEMON=1", "CODEGRAPH_NO_UPDATE_CHECK=1", "GOPROXY=off", "GOTOOLCHAIN=local",
		"XFILE_CONNECT_TIMEOUT=1m", "GORACE=atexit_sleep_ms=0"}, goCaches()...)
	return command
}

func (h home) xfile(name string, arguments ...string) *exec.Cmd {
	return h.command(filepath.Join(h.bin, name), arguments...)
}

// close ends the shared process, if there is one.
func (h home) close() {
	_ = h.xfile("xfile", "stop").Run() // it also ends by itself
	_ = os.RemoveAll(h.folder)
}

// status describes the shared process.
func (h home) status() (pid int, indexed bool, err error) {
	var status struct {
		PID       int
		Checkouts []struct{ Indexed bool }
	}
	report, err := tool.Output(h.xfile("xfile", "status", "--json"))
	if err == nil {
		err = json.Unmarshal([]byte(report), &status)
	}
	if err == nil && status.PID == 0 {
		err = fmt.Errorf("no shared process runs: %s", report)
	}
	return status.PID, len(status.Checkouts) > 0 && status.Checkouts[0].Indexed, err
}

func (h home) awaitIndex() error {
	for {
		if _, indexed, err := h.status(); indexed || err != nil {
			return err
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// cost is what a process took.
type cost struct {
	wall, processor time.Duration
	megabytes       int64
}

func (c cost) String() string {
	return fmt.Sprintf("%s (%s), %d MB", brief(c.wall), brief(c.processor), c.megabytes)
}

// measure runs a command, and decodes its output into report unless that is nil.
func measure(command *exec.Cmd, report any) (cost, error) {
	start := time.Now()
	out, err := tool.Output(command)
	if err != nil {
		return cost{}, err
	}
	state := command.ProcessState
	c := cost{time.Since(start), state.UserTime() + state.SystemTime(), peakMemory(state) >> 20}
	if report != nil {
		err = json.Unmarshal([]byte(out), report)
	}
	return c, err
}

// enoughTime ends the repeats of something slow.
const enoughTime = 15 * time.Second

// repeat returns the median of each figure.
func (b *bench) repeat(once func() (cost, error)) (cost, error) {
	costs, err := b.inTurns(once)
	return costs[0], err
}

// inTurns repeats several programs in turn, so that a slow spell of the machine meets them all.
func (b *bench) inTurns(programs ...func() (cost, error)) ([]cost, error) {
	medians, samples := make([]cost, len(programs)), make([]struct {
		walls, processors []time.Duration
		memories          []int64
	}, len(programs))
	for start, run := time.Now(), 0; run < b.runs && time.Since(start) < enoughTime*time.Duration(len(programs)); run++ {
		for i, once := range programs {
			c, err := once()
			if err != nil {
				return medians, err
			}
			s := &samples[i]
			s.walls, s.processors, s.memories = append(s.walls, c.wall), append(s.processors, c.processor), append(s.memories, c.megabytes)
			medians[i] = cost{median(s.walls), median(s.processors), median(s.memories)}
		}
	}
	return medians, nil
}

// processorTime returns how long a process's threads have run, if the system says.
func processorTime(pid int) (total time.Duration, known bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		content, _ := os.ReadFile(thread) // it may have ended
		nanoseconds, _, _ := strings.Cut(string(content), " ")
		ran, _ := time.ParseDuration(nanoseconds + "ns")
		total += ran
	}
	return total, total > 0
}
