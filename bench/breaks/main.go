// Command breaks measures the detection of breaking edits on any folder of source code.
//
//	go run ./bench/breaks [-n 40] [-seed 1] [-kinds rename,delete] [-tsc PROGRAM] [-pyright PROGRAM] [-v] FOLDER
//
// It checks every call against its declaration, where any report is a false alarm or a real
// bug. It then makes a batch of seeded edits of each kind in a copy of the folder, and compares
// what xfile reports with the errors that are new to a compiler: go/types, tsc or pyright.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

type options struct {
	count        int
	seed         uint64
	kinds        []string
	tsc, pyright string
	verbose      bool
}

func main() {
	var o options
	flag.IntVar(&o.count, "n", 40, "edits of each kind")
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the declarations")
	kinds := flag.String("kinds", strings.Join(mutationNames(), ","), "the kinds of edit; each costs one run of the compiler")
	flag.StringVar(&o.tsc, "tsc", "tsc", "the `program` that judges TypeScript and JavaScript")
	flag.StringVar(&o.pyright, "pyright", "pyright", "the `program` that judges Python")
	flag.BoolVar(&o.verbose, "v", false, "list what is missed, and what is not confirmed")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: breaks [-n 40] [-seed 1] [-kinds KIND,...] [-tsc PROGRAM] [-pyright PROGRAM] [-v] FOLDER")
	}
	o.kinds = strings.Split(*kinds, ",")
	if err := run(os.Stdout, flag.Arg(0), o); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, folder string, o options) (err error) {
	for _, kind := range o.kinds {
		if !slices.Contains(mutationNames(), kind) {
			return fmt.Errorf("there is no kind of edit %q; choose from %s", kind, strings.Join(mutationNames(), ", "))
		}
	}
	c, err := openCorpus(folder)
	if err != nil {
		return err
	}
	c.checkCalls(out)

	judge, err := newJudge(c, o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, judge.close()) }()
	for _, m := range mutations {
		if !slices.Contains(o.kinds, m.name) {
			continue
		}
		edits := c.seed(m, o.count, rand.New(rand.NewPCG(o.seed, 0)))
		if len(edits) == 0 {
			_, _ = fmt.Fprintf(out, "%s: no declaration suits it\n", m.name)
			continue
		}
		result, err := measure(c, judge, edits)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		result.print(out, m.name, o.verbose)
	}
	return nil
}
