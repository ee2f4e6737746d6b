// Command accuracy scores xfile's go-to-definition against other language servers.
//
//	go run ./bench/accuracy -reference gopls FOLDER
//	go run ./bench/accuracy -recording bench/accuracy/testdata/zod.tsv zod
//
// It asks xfile and the references about a sample of the folder's names, and judges the
// places on which the references agree. docs/accuracy.md explains the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"xfile/bench/internal/published"
)

type options struct {
	// root is a folder, or at first the name of a published corpus.
	root, server string
	references   []string
	// record is a file to write, and recording one to read in place of asking references.
	record, recording string
	extensions        []string
	sites, show       int
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(arguments []string, out io.Writer) error {
	o, err := parseOptions(arguments)
	if err != nil {
		return err
	}
	_, err = os.Stat(o.root)
	if isFolder := err == nil; !isFolder && published.Has(o.root) {
		scratch, err := os.MkdirTemp("", "xfile-accuracy-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if err := checkOut(published.Cache{Folder: published.DefaultFolder(), Log: os.Stderr}, o.root, scratch); err != nil {
			return err
		}
		o.root = scratch
	}
	result, err := measure(o)
	if err != nil {
		return err
	}
	return result.print(out, o.show)
}

// measure scores the server on a folder.
func measure(o options) (result score, err error) {
	// Servers name files by their real paths.
	o.root, err = filepath.Abs(o.root)
	if err == nil {
		o.root, err = filepath.EvalSymlinks(o.root)
	}
	if err != nil {
		return score{}, err
	}
	truth, err := referenceAnswers(o)
	if err != nil {
		return score{}, err
	}
	answers, err := definitions(o.server, o.root, truth.sites)
	if err != nil {
		return score{}, err
	}
	return compare(truth.sites, truth.verdicts, answers), nil
}

func referenceAnswers(o options) (*recording, error) {
	if o.recording != "" {
		return readRecording(o.recording, o.root)
	}
	truth, err := record(o)
	if err != nil || o.record == "" {
		return truth, err
	}
	return truth, os.WriteFile(o.record, []byte(truth.String()), 0o644)
}

func parseOptions(arguments []string) (o options, err error) {
	flags := flag.NewFlagSet("accuracy [flags] FOLDER|"+strings.Join(published.Names(), "|"), flag.ContinueOnError)
	flags.Func("reference", "the `command` of a language server to trust; with several, only what they agree on counts",
		func(command string) error {
			o.references = append(o.references, command)
			return nil
		})
	flags.StringVar(&o.record, "record", "", "write the references' answers to a `file`")
	flags.StringVar(&o.recording, "recording", "", "take the answers from a `file` that -record wrote, in place of any -reference")
	flags.StringVar(&o.server, "server", "xfile-lsp", "the `command` of the server to score")
	extensions := flags.String("extensions", "", "the `endings` of the files to sample, as in .ts,.tsx; by default, the folder's main language")
	flags.IntVar(&o.sites, "sites", 4000, "how many names to ask about")
	flags.IntVar(&o.show, "show", 0, "print `N` wrong and N missed places")
	if err := flags.Parse(arguments); err != nil {
		return o, err
	}
	hasReferences, hasRecording := len(o.references) > 0, o.recording != ""
	switch {
	case flags.NArg() != 1 || o.sites < 2:
		return o, errors.New("give two or more -sites, and after the flags one folder; see -help")
	case hasReferences == hasRecording:
		return o, errors.New("give either -reference or -recording; see -help")
	case o.record != "" && !hasReferences:
		return o, errors.New("-record needs a -reference to ask")
	}
	o.root = flags.Arg(0)
	o.extensions = strings.FieldsFunc(*extensions, func(r rune) bool { return r == ',' })
	return o, nil
}
