// Command accuracy scores xfile's go-to-definition against other language servers.
//
//	go run ./bench/accuracy -reference gopls FOLDER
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
)

type options struct {
	root, server string
	references   []string
	extensions   []string
	sites, show  int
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
	sites, err := sample(o.root, o.extensions, o.sites)
	if err != nil {
		return err
	}
	answers, err := definitions(o.server, o.root, sites, nil)
	if err != nil {
		return err
	}
	var truths [][]answer
	for _, reference := range o.references {
		truth, err := definitions(reference, o.root, sites, answers)
		if err != nil {
			return err
		}
		truths = append(truths, truth)
	}
	return compare(sites, truths, answers).print(out, o.show)
}

func parseOptions(arguments []string) (o options, err error) {
	flags := flag.NewFlagSet("accuracy [flags] FOLDER", flag.ContinueOnError)
	flags.Func("reference", "the `command` of a language server to trust; with several, only what they agree on counts",
		func(command string) error {
			o.references = append(o.references, command)
			return nil
		})
	flags.StringVar(&o.server, "server", "xfile-lsp", "the `command` of the server to score")
	extensions := flags.String("extensions", "", "the `endings` of the files to sample, as in .ts,.tsx; by default, the folder's main language")
	flags.IntVar(&o.sites, "sites", 4000, "how many names to ask about")
	flags.IntVar(&o.show, "show", 0, "print `N` wrong and N missed places")
	if err := flags.Parse(arguments); err != nil {
		return o, err
	}
	if flags.NArg() != 1 || len(o.references) == 0 || o.sites < 2 {
		return o, errors.New("give at least one -reference, two or more -sites, and then one folder; see -help")
	}
	o.extensions = strings.FieldsFunc(*extensions, func(r rune) bool { return r == ',' })
	if o.root, err = filepath.Abs(flags.Arg(0)); err != nil {
		return o, err
	}
	o.root, err = filepath.EvalSymlinks(o.root)
	return o, err
}
