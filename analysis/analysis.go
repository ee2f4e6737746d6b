// Package analysis turns one file's bytes into its facts, through the registry of
// languages. What it learns depends on that file's content alone.
package analysis

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
	"xfile/internal/code/syntax"
)

// MaxFileSize is the size in bytes of the largest file that is analysed.
const MaxFileSize = 2 << 20

// The reasons why Open refuses a file.
var (
	ErrUnsupported = errors.New("it is in no language that xfile analyses")
	ErrTooLarge    = fmt.Errorf("it is over the limit of %d MB", MaxFileSize>>20)
	ErrBinary      = text.ErrBinary
)

// Language returns the name of a file's language, or "" if xfile does not analyse it.
func Language(path string) string {
	if language, _ := languages.For(path); language != nil {
		return language.Name()
	}
	return ""
}

// Extensions returns each language's file extensions, with their dots, by the language's name.
func Extensions() map[string][]string {
	extensions := map[string][]string{}
	for _, language := range languages.All {
		extensions[language.Name()] = slices.Clone(language.Extensions())
	}
	return extensions
}

// NewTextReader reads any text file as UTF-8 with LF line ends, exactly as Open
// would see it. It returns ErrBinary for content that is not text, which includes
// UTF-16 without a byte order mark.
func NewTextReader(path string, content io.Reader) (io.Reader, error) {
	var declared text.Declaration
	if language, _ := languages.For(path); language != nil {
		declared = language.Encoding
	}
	return text.NewReader(content, declared)
}

// File is a decoded source file.
type File struct {
	language  lang.Language
	extension string
	text      string
}

// Open decodes a source file's bytes, which must not change afterwards. The path
// only selects the language.
func Open(path string, content []byte) (*File, error) {
	file, err := OpenText(path, "")
	switch {
	case err != nil:
		return nil, err
	case len(content) > MaxFileSize:
		return nil, ErrTooLarge
	}
	clean, err := text.Decode(content, file.language.Encoding)
	if err != nil {
		return nil, ErrBinary
	}
	file.text = unsafe.String(unsafe.SliceData(clean), len(clean))
	return file, nil
}

// OpenText is Open for text that is already decoded, such as an editor's buffer.
func OpenText(path, content string) (*File, error) {
	language, extension := languages.For(path)
	switch {
	case language == nil:
		return nil, ErrUnsupported
	case len(content) > MaxFileSize:
		return nil, ErrTooLarge
	}
	return &File{language, extension, text.Clean(content)}, nil
}

// Text returns the file as UTF-8 with LF line ends.
func (f *File) Text() string { return f.text }

// Key is equal for files that have equal facts, whatever their paths and encodings.
func (f *File) Key() string {
	sum := xxh3.HashString128(f.text).Bytes()
	return hex.EncodeToString(sum[:]) + f.extension
}

// Analyze returns the file's facts in a form that only this build of package graph
// can read. A file with syntax errors gives what could be read. The error says why
// a file was not analysed at all.
func (f *File) Analyze() (blob []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its analysis failed: %v", cause)
		}
	}()
	blob, err = f.language.Analyze(f.extension, f.text)
	switch {
	case errors.Is(err, syntax.ErrTooDeep):
		err = fmt.Errorf("its syntax is nested over the limit of %d levels", syntax.MaxDepth)
	case errors.Is(err, syntax.ErrTimedOut):
		err = fmt.Errorf("parsing it took over the limit of %v", syntax.Timeout)
	}
	return blob, err
}

// Declaration is a class, function, variable or member that other files can use.
type Declaration struct {
	// Name is qualified by the enclosing classes, as in Client.send.
	Name, Kind, Signature, Doc string
	// Line counts from 1.
	Line int
}

// Declarations analyses the file and lists what it declares.
func (f *File) Declarations() ([]Declaration, error) {
	blob, err := f.Analyze()
	if err != nil {
		return nil, err
	}
	file, err := facts.Decode(blob)
	if err != nil {
		return nil, err
	}
	var declarations []Declaration
	for id := range file.Outline() {
		d, detail := &file.Decls[id], file.Detail(id)
		declarations = append(declarations, Declaration{
			Name: file.QualifiedName(id), Kind: d.Kind.String(), Line: file.Line(d.NameStart),
			Signature: file.Text(detail.Signature), Doc: file.Text(detail.Doc),
		})
	}
	return declarations, nil
}
