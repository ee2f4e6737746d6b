// Command speed measures xfile, a bare tree-sitter parse and other tools side by side, and
// prints Markdown tables.
//
//	make bench
//	make bench BENCH='-sections index,context -corpora django,FOLDER'
//
// It drives the built commands as their users do. docs/performance.md explains the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/bench/internal/published"
)

// section is one table, with a column for each corpus.
type section struct {
	name, title string
	corpora     []string
	measure     func(*bench, *corpus, *column) error
}

// baselineSection runs only if there is another build to compare with.
const baselineSection = "baseline"

// Those that measure memory come first: a child's peak counts from its parent's size at the time.
var sections = []section{
	{"index", "Indexing", []string{"django", "three", "gostd"}, (*bench).index},
	{"scale", "Ten times the files", []string{"django", "three"}, (*bench).scale},
	{baselineSection, "Against an earlier commit", []string{"django", "three", "gostd"}, (*bench).compareWithBaseline},
	{"first", "The first answer", []string{"django", "three", "mcp-go", "gostd"}, (*bench).first},
	{"warm", "A running process", []string{"django", "gostd"}, (*bench).warm},
	{"context", "What the context saves", []string{"django", "sphinx", "three", "zod", "mcp-go"}, (*bench).context},
}

// bench is one run.
type bench struct {
	sections, corpora, peers []string
	bin, baseline            string
	cache, page              string
	runs, requests           int
	idle                     time.Duration

	// scratch holds the homes and the copies of corpora, and goes at the end.
	scratch string
	log     io.Writer
	copies  map[string]*corpus
	// programs has the peers that were looked for, as "" if they cannot be had.
	programs map[string]string
	notes    []string
}

func main() {
	var err error
	if len(os.Args) == 2 && os.Args[1] == bareArgument {
		err = parseBare()
	} else {
		err = run(os.Args[1:], os.Stdout, os.Stderr)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run(arguments []string, out, log io.Writer) (err error) {
	b := &bench{log: log, copies: map[string]*corpus{}, programs: map[string]string{}}
	if err := b.parseFlags(arguments); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "xfile-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if b.scratch, err = filepath.EvalSymlinks(b.scratch); err != nil {
		return err
	}
	heading := machine() + "\n"
	_, _ = io.WriteString(out, heading)
	if err := b.update(machineLine, heading); err != nil {
		return err
	}
	var failures []error
	for _, s := range sections {
		canRun := s.name != baselineSection || b.baseline != ""
		if canRun && slices.Contains(b.sections, s.name) {
			failures = append(failures, b.runSection(s, out))
		}
	}
	for _, note := range b.notes {
		_, _ = fmt.Fprintf(out, "\n%s\n", note)
	}
	return errors.Join(failures...)
}

// runSection prints what could be measured, also after a failure.
func (b *bench) runSection(s section, out io.Writer) error {
	if len(b.corpora) > 0 {
		s.corpora = b.corpora
	}
	var t table
	var failures []error
	for _, name := range s.corpora {
		_, _ = fmt.Fprintf(b.log, "%s: %s\n", s.name, name)
		c, err := b.corpus(name)
		if err == nil {
			err = s.measure(b, c, t.column(c.name))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s on %s: %w", s.name, name, err))
		}
	}
	_, _ = fmt.Fprintf(out, "\n## %s\n\n%s", s.title, &t)
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return b.update(tableUnder(s.title), t.String())
}

func (b *bench) parseFlags(arguments []string) (err error) {
	flags := flag.NewFlagSet("speed", flag.ContinueOnError)
	flags.SetOutput(b.log)
	list := func(into *[]string, name, usage string, known []string) {
		*into = known
		flags.Func(name, usage+strings.Join(known, ","), func(value string) error {
			*into = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
			for _, item := range *into {
				if known != nil && !slices.Contains(known, item) {
					return fmt.Errorf("%q is not one of %s", item, strings.Join(known, ", "))
				}
			}
			return nil
		})
	}
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	list(&b.sections, "sections", "a `list` of what to measure, from ", names)
	list(&b.peers, "peers", "a `list` of the tools to compare with, which may be empty, from ", sortedKeys(peers))
	list(&b.corpora, "corpora", "a `list` to replace each section's own: folders, or "+strings.Join(published.Names(), ","), nil)
	flags.StringVar(&b.cache, "cache", published.DefaultFolder(), "the `folder` for corpora and peers")
	flags.StringVar(&b.bin, "bin", "bin", "the `folder` with xfile's commands")
	flags.Func("baseline", "a `folder` with the commands of another commit, to compare with", func(folder string) (err error) {
		b.baseline, err = filepath.Abs(folder)
		return err
	})
	flags.StringVar(&b.page, "update", "", "a Markdown `file` in which to replace the tables, as docs/performance.md")
	flags.IntVar(&b.runs, "runs", 5, "how often to run a whole process, unless that takes over "+enoughTime.String())
	flags.IntVar(&b.requests, "requests", 400, "how many requests make a percentile")
	flags.DurationVar(&b.idle, "idle", 10*time.Second, "how long to watch an idle process")
	if err := flags.Parse(arguments); err != nil {
		return err
	}
	if flags.NArg() > 0 || b.runs < 1 || b.requests < 1 {
		return errors.New("it takes only flags, and -runs and -requests start at 1; see -help")
	}
	if b.cache, err = filepath.Abs(b.cache); err == nil {
		b.bin, err = filepath.Abs(b.bin)
	}
	return err
}
