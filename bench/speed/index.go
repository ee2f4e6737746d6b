package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"xfile/bench/internal/published"
)

// totals is what `xfile index` reports.
type totals struct{ Files, Parsed, Relationships int }

func (b *bench) coldIndex(root string, t *totals) func() (cost, error) {
	return func() (cost, error) {
		h := b.newHome(root)
		defer h.close()
		return measure(h.xfile("xfile", "index", "--json"), t)
	}
}

func (b *bench) index(c *corpus, out *column) error {
	files, err := sources(c.root)
	self, selfErr := os.Executable()
	if err := errors.Join(err, selfErr); err != nil {
		return err
	}
	lines := 0
	for _, file := range files {
		lines += strings.Count(c.text(file), "\n")
	}
	out.set("Source files; lines", "", "%d; %dk", len(files), (lines+500)/1000)

	h := b.newHome(c.root)
	defer h.close()
	var t totals
	costs, err := b.inTurns(func() (cost, error) { return measure(h.command(self, bareArgument), nil) }, b.coldIndex(c.root, &t))
	if err != nil {
		return err
	}
	bare, cold := costs[0], costs[1]
	out.set("Bare tree-sitter parse", "", "%s", bare)
	out.set("`xfile index`, empty cache", "", "%s", cold)
	out.set("Its time over the bare parse's", "≤ 2×", "%.2f×", ratio(cold.wall, bare.wall))

	indexAgain := func() (cost, error) { return measure(h.xfile("xfile", "index", "--json"), &t) }
	if _, err := indexAgain(); err != nil {
		return err
	}
	again, err := b.repeat(indexAgain)
	if err != nil {
		return err
	}
	out.set("`xfile index` again", "", "%s", again)
	out.set("Files that it parses; its time over the bare parse's", "0; < 1×", "%d; %.2f×", t.Parsed, ratio(again.wall, bare.wall))
	return b.compareIndex("codegraph", c, cold, out)
}

func (b *bench) compareIndex(name string, c *corpus, ours cost, out *column) error {
	program := b.program(name)
	if program == "" {
		return nil
	}
	theirs, err := b.repeat(func() (cost, error) {
		defer func() { _ = os.RemoveAll(filepath.Join(c.root, "."+name)) }()
		return measure(b.newHome(c.root).command(program, peers[name].arguments...), nil)
	})
	if err != nil {
		return err
	}
	out.set(name+" "+peers[name].version+", empty cache", "", "%s", theirs)
	out.set("Its time over xfile's", "≥ 4×", "%.1f×", ratio(theirs.wall, ours.wall))
	out.set("Its memory over xfile's", "≥ 4×", "%.1f×", ratio(theirs.megabytes, ours.megabytes))
	return nil
}

const scaleFactor = 10

func (b *bench) scale(c *corpus, out *column) error {
	var costs [2]cost
	var counts [2]totals
	for i, copies := range []int{1, scaleFactor} {
		root, err := b.multiply(c, copies)
		if err == nil {
			costs[i], err = b.repeat(b.coldIndex(root, &counts[i]))
		}
		if err := errors.Join(err, os.RemoveAll(root)); err != nil {
			return err
		}
	}
	out.set("`xfile index`, empty cache", "", "%s", costs[1])
	out.set("Files parsed; relationships found, over one copy's", "", "%.1f×; %.1f×",
		ratio(counts[1].Parsed, counts[0].Parsed), ratio(counts[1].Relationships, counts[0].Relationships))
	out.set("Time; memory, over one copy's", "≤ 12×", "%.1f×; %.1f×", ratio(costs[1].wall, costs[0].wall), ratio(costs[1].megabytes, costs[0].megabytes))
	return nil
}

// multiply makes a checkout with copies of a corpus. A comment sets each file apart, since equal ones are parsed once.
func (b *bench) multiply(c *corpus, copies int) (root string, err error) {
	root = b.folder()
	files, err := sources(c.root)
	for i := 0; i < copies && err == nil; i++ {
		folder := filepath.Join(root, fmt.Sprint("copy-", i))
		err = published.CopyTree(c.root, folder, ".git")
		for _, file := range files {
			marked := fmt.Appendf(nil, "%s\n%s copy %d\n", c.text(file), languageOf(file).comment, i)
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, file), marked, 0o644))
		}
	}
	return root, errors.Join(err, b.commit(root))
}
