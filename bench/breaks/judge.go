package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"xfile/analysis"
	"xfile/bench/internal/folders"
)

// diagnostic is a compiler's error.
type diagnostic struct {
	path string
	// first and last are its lines.
	first, last int
	// code tells errors on one line apart. It is the message if the compiler has no codes.
	code, message string
}

func (d diagnostic) String() string { return fmt.Sprintf("%s:%d: %.200s", d.path, d.first, d.message) }

// compilation is what a compiler found in a folder.
type compilation struct {
	errors []diagnostic
	// files lists those that it looked at, or is nil for all.
	files map[string]bool
}

type compiler func(folder string) (compilation, error)

// judge runs a compiler on a scratch copy of a corpus.
type judge struct {
	corpus  *corpus
	folder  string
	compile compiler
	// baseline is for the unchanged code, which seldom compiles cleanly without its dependencies.
	baseline compilation
}

func newJudge(c *corpus, o options) (*judge, error) {
	j := &judge{corpus: c}
	switch c.language {
	case "go":
		j.compile = goTypes
	case "python":
		j.compile = pyright(o.pyright)
	default:
		j.compile = tsc(o.tsc, c.language == "javascript")
	}
	var err error
	j.folder, err = os.MkdirTemp("", "xfile-breaks-")
	if err != nil {
		return nil, err
	}
	if err := j.prepare(); err != nil {
		return nil, errors.Join(err, j.close())
	}
	return j, nil
}

func (j *judge) prepare() (err error) {
	// Compilers report resolved paths.
	j.folder, err = filepath.EvalSymlinks(j.folder)
	if err != nil {
		return err
	}
	if err := copyFolder(j.folder, j.corpus.folder); err != nil {
		return err
	}
	j.baseline, err = j.compile(j.folder)
	return err
}

func (j *judge) close() error { return os.RemoveAll(j.folder) }

// copyFolder leaves out git's files, and only links to the installed packages.
func copyFolder(target, source string) error {
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	var installed []string
	err = folders.Copy(source, target, func(file string, entry fs.DirEntry) bool {
		if !entry.IsDir() {
			return false
		}
		isInstalled := entry.Name() == "node_modules" || entry.Name() == ".venv"
		if isInstalled {
			installed = append(installed, file)
		}
		return isInstalled || entry.Name() == ".git"
	})
	for _, folder := range installed {
		err = errors.Join(err, os.Symlink(filepath.Join(source, folder), filepath.Join(target, folder)))
	}
	return err
}

// newErrors returns the errors that a batch causes outside the declarations that it edits.
func (j *judge) newErrors(edits batch) ([]diagnostic, error) {
	texts := edits.texts()
	for path, text := range texts {
		if err := j.write(path, text); err != nil {
			return nil, err
		}
	}
	after, err := j.compile(j.folder)
	for path := range texts {
		err = errors.Join(err, j.write(path, j.corpus.texts[path]))
	}
	type key struct {
		path, code string
		line       int
	}
	known := map[key]bool{}
	for _, d := range j.baseline.errors {
		known[key{d.path, d.code, edits.lineAfter(d.path, d.first)}] = true
	}
	return slices.DeleteFunc(after.errors, func(d diagnostic) bool {
		return known[key{d.path, d.code, d.first}] || edits.isInEdited(d.path, d.first)
	}), err
}

func (j *judge) write(path, text string) error {
	return os.WriteFile(filepath.Join(j.folder, path), []byte(text), 0o644)
}

// sees reports whether the compiler looks at a file. It passes over other languages, platforms and modules.
func (j *judge) sees(path string) bool {
	if j.baseline.files != nil {
		return j.baseline.files[path]
	}
	return analysis.Language(path) == j.corpus.language
}
