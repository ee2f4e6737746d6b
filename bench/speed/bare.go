package main

import (
	"context"
	"errors"
	"os"
	"path"
	"runtime"
	"sync"
	"sync/atomic"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// bareArgument makes this program parse the working folder, and do nothing with the trees.
const bareArgument = "--parse-bare"

type language struct {
	id      string
	grammar func() *sitter.Language
	comment string
	// caller is a new function, with a number in its name, that calls another.
	caller string
}

const scriptCaller = "function added%d() { %s() }"

// languages is by extension.
var languages = map[string]language{
	".go":  {"go", golang.GetLanguage, "//", "func added%d() { %s() }"},
	".py":  {"python", python.GetLanguage, "#", "def added%d(): %s()"},
	".pyi": {"python", python.GetLanguage, "#", "def added%d(): %s()"},
	".js":  {"javascript", javascript.GetLanguage, "//", scriptCaller},
	".cjs": {"javascript", javascript.GetLanguage, "//", scriptCaller},
	".mjs": {"javascript", javascript.GetLanguage, "//", scriptCaller},
	".jsx": {"javascriptreact", javascript.GetLanguage, "//", scriptCaller},
	".ts":  {"typescript", typescript.GetLanguage, "//", scriptCaller},
	".tsx": {"typescriptreact", tsx.GetLanguage, "//", scriptCaller},
}

func languageOf(file string) language { return languages[path.Ext(file)] }

func parseBare() error {
	files, err := sources(".")
	if err != nil {
		return err
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	failures := make([]error, runtime.GOMAXPROCS(0))
	for worker := range failures {
		workers.Go(func() {
			parser := sitter.NewParser()
			for i := next.Add(1) - 1; int(i) < len(files) && failures[worker] == nil; i = next.Add(1) - 1 {
				failures[worker] = parseFile(parser, files[i])
			}
		})
	}
	workers.Wait()
	return errors.Join(failures...)
}

func parseFile(parser *sitter.Parser, file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parser.SetLanguage(languageOf(file).grammar())
	tree, err := parser.ParseCtx(context.Background(), nil, content)
	if err == nil {
		tree.Close()
	}
	return err
}
