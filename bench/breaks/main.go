// Command breaks measures the detection of breaking edits on any folder of source code.
//
//	go run ./bench/breaks [-n 60] [-seed 1] [-v] FOLDER
//
// It checks every call against its declaration, where any report is a false alarm or a real
// bug. It then makes seeded edits, in memory, and counts how many of the uses that each
// breaks are reported.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"xfile/graph"
)

func main() {
	count := flag.Int("n", 60, "edits of each kind")
	seed := flag.Uint64("seed", 1, "chooses the declarations")
	verbose := flag.Bool("v", false, "list what is missed")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: breaks [-n 60] [-seed 1] [-v] FOLDER")
	}
	c := &corpus{files: os.DirFS(flag.Arg(0)), verbose: *verbose}
	c.snapshot = graph.New(graph.FromFS(c.files), graph.Options{})
	var err error
	if c.index, err = c.snapshot.Index(context.Background(), nil); err != nil {
		log.Fatal(err)
	}
	c.checkCalls()
	for _, m := range mutations {
		c.measure(m, *count, rand.New(rand.NewPCG(*seed, 0)))
	}
}

func (c *corpus) checkCalls() {
	checked, reported := 0, 0
	for _, path := range c.index.Files() {
		misfits, count := c.index.Misfits(path)
		checked, reported = checked+count, reported+len(misfits)
		for _, misfit := range misfits {
			fmt.Println("  ", misfit)
		}
	}
	fmt.Printf("unchanged: %d of %d checked calls are reported\n", reported, checked)
}
