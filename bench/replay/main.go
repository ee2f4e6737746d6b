// Command replay runs `xfile check` on the recent commits of real repositories.
//
//	go run ./bench/replay [-n 50] [-skip 0] [-xfile PROGRAM] [-v] REPOSITORY...
//
// Commits that a project has kept seldom break it, so nearly every break that is reported is a
// false alarm. Each is printed, to be judged. The repositories are only read, and may be bare.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
)

type options struct {
	count, skip int
	xfile       string
	verbose     bool
}

func main() {
	var o options
	flag.IntVar(&o.count, "n", 50, "commits of each repository")
	flag.IntVar(&o.skip, "skip", 0, "leave out this many of the latest commits")
	flag.StringVar(&o.xfile, "xfile", "xfile", "the `program` to measure")
	flag.BoolVar(&o.verbose, "v", false, "also list the probable breaks and what was not seen")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() == 0 || o.count < 1 || o.skip < 0 {
		log.Fatal("usage: replay [-n 50] [-skip 0] [-xfile PROGRAM] [-v] REPOSITORY...")
	}
	var total tally
	for _, repository := range flag.Args() {
		fmt.Println(repository)
		result, err := replay(os.Stdout, repository, o)
		if err != nil {
			log.Fatalf("%s: %v", repository, err)
		}
		fmt.Println(" ", result)
		total.merge(result)
	}
	fmt.Println("total:", total)
}
