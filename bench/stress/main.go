//go:build linux

// Command stress runs the built commands on code of extreme shapes, and under many clients
// at once. It checks their answers against what it wrote, and exits 1 on any fault.
//
//	go run ./bench/stress [-bin bin] [-run PATTERN] [-cpu 5m] shapes
//	go run ./bench/stress [-bin bin] [-for 10m] [-clients 32] [-pause 400ms] soak
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"runtime"
	"time"
)

var (
	bin      = flag.String("bin", "bin", "the folder of the commands")
	memory   = flag.Uint64("memory", 4096, "the most MB that any process may have")
	cpu      = flag.Duration("cpu", 5*time.Minute, "the most processor time that any process may have, beyond the length of a soak")
	timeout  = flag.Duration("timeout", 20*time.Minute, "the longest wait for a command or a request")
	keep     = flag.Bool("keep", false, "leave the generated folders in place")
	pattern  = flag.String("run", "", "shapes: only those whose names match")
	duration = flag.Duration("for", 10*time.Minute, "soak: how long it lasts")
	clients  = flag.Int("clients", 32, "soak: editors and agents, half of each")
	pause    = flag.Duration("pause", 400*time.Millisecond, "soak: a client's mean wait between requests")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(job string) (err error) {
	if *bin, err = filepath.Abs(*bin); err != nil {
		return err
	}
	switch wanted, err := regexp.Compile(*pattern); {
	case err != nil:
		return err
	case job == "shapes":
		return tryShapes(wanted)
	case job == "soak":
		*cpu += *duration * time.Duration(runtime.NumCPU()) // one process serves all the clients throughout
		return runSoak()
	}
	return fmt.Errorf("the job must be shapes or soak, after any flags, and is %q", job)
}
