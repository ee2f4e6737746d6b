package lang

import (
	"iter"
	"path"
	"strings"
	"unicode"

	"xfile/internal/code/facts"
)

// Test is a place in a test file, or in a file that supports tests.
type Test struct {
	Path string
	// Name is the qualified name of a declaration there, or "" for the whole file.
	Name string
	// File is nil if only the names are known.
	File *File
}

// Declaration returns the last that the file has under a qualified name, or 0.
func (t Test) Declaration(qualifiedName string) (found facts.DeclID) {
	if t.File == nil {
		return 0
	}
	for id := range t.File.Outline() {
		if t.File.QualifiedName(id) == qualifiedName {
			found = id
		}
	}
	return found
}

// Imports reports whether the file imports a module, named as it is written.
func (t Test) Imports(specifier string) bool {
	if t.File == nil {
		return false
	}
	for _, x := range t.File.Exprs {
		if x.Op == facts.OpImport && t.File.Text(x.Name) == specifier {
			return true
		}
	}
	return false
}

// Folders yields a folder and each above it, up to the root.
func Folders(start string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := start; yield(folder) && folder != "."; {
			folder = path.Dir(folder)
		}
	}
}

// Relative returns a path as it is seen from a folder at or above it.
func Relative(folder, file string) string {
	if folder == file {
		return "."
	}
	return strings.TrimPrefix(file, folder+"/")
}

// HasFile reports whether a folder has a file under any of some names.
func HasFile(r Reader, folder string, names ...string) bool {
	for _, name := range names {
		if r.Kind(path.Join(folder, name)) == RegularFile {
			return true
		}
	}
	return false
}

var plainText = &Format{Parse: func(text []byte) any { return string(text) }}

// TextOf returns the text of a settings file, or "".
func TextOf(r Reader, file string) string {
	text, _ := r.Config(file, plainText).(string)
	return text
}

// CommandIn joins words, which are quoted already, into a command that runs in a folder.
// It leaves the shell where it was, so that several can be pasted in a row.
func CommandIn(folder string, words ...string) string {
	command := strings.Join(words, " ")
	if folder == "." {
		return command
	}
	return "(cd " + ShellWord(folder) + " && " + command + ")"
}

// ShellWord quotes a path or a name for a POSIX shell, and keeps it from being taken for a flag.
func ShellWord(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	return Quote(word)
}

// Quote quotes any word for a POSIX shell, if it needs that.
func Quote(word string) string {
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:@+,", r) || r == '=' && word[0] == '-'
	}
	if word != "" && strings.TrimFunc(word, isPlain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
