package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

// recording is what the references said about a folder. It holds positions and no code, and lets a
// server be scored where they are not installed. In a file, it looks like this, with tabs between the columns:
//
//	checksum   h1:ZKB1…
//	reference  pyright-langserver --stdio
//	reference  ty server
//	file       app.py
//	4:8        lib.py:12   lib.py:10 >lib.py:12
//	5:0        outside     outside
//
// A row is a site's line and column, and then each reference's verdict. > marks an onward place.
type recording struct {
	// checksum is that of the folder's source files.
	checksum   string
	references []string
	sites      []site
	// verdicts has, for each site, one from each reference.
	verdicts [][]verdict
}

// record asks the references about a sample of a folder's names.
func record(o options) (*recording, error) {
	sites, err := sample(o.root, o.extensions, o.sites)
	if err != nil {
		return nil, err
	}
	r := &recording{references: o.references, sites: sites, verdicts: make([][]verdict, len(sites))}
	for _, reference := range o.references {
		verdicts, err := consult(reference, o.root, sites)
		if err != nil {
			return nil, err
		}
		for i := range sites {
			r.verdicts[i] = append(r.verdicts[i], verdicts[i])
		}
	}
	r.checksum, err = checksumOf(o.root)
	return r, err
}

// checksumOf covers the files of the folder's main language.
func checksumOf(root string) (string, error) {
	files, err := sourceFiles(root, nil)
	if err != nil {
		return "", err
	}
	return dirhash.Hash1(files, func(file string) (io.ReadCloser, error) { return os.Open(filepath.Join(root, file)) })
}

// String leaves out the sites that are never judged.
func (r *recording) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "checksum\t%s\n", r.checksum)
	for _, reference := range r.references {
		fmt.Fprintf(&text, "reference\t%s\n", reference)
	}
	file := ""
	for i, s := range r.sites {
		isUnjudged := func(v verdict) bool { return len(v.places) == 0 || slices.Contains(v.places, s.place) }
		if slices.ContainsFunc(r.verdicts[i], isUnjudged) {
			continue
		}
		if s.file != file {
			file = s.file
			fmt.Fprintf(&text, "file\t%s\n", file)
		}
		columns := []string{s.position()}
		for _, v := range r.verdicts[i] {
			columns = append(columns, v.encode())
		}
		fmt.Fprintln(&text, strings.Join(columns, "\t"))
	}
	return text.String()
}

func (s site) position() string { return fmt.Sprintf("%d:%d", s.line, s.column) }

// A path may have spaces, which would end its place.
var (
	escapeSpaces   = strings.NewReplacer("%", "%25", " ", "%20")
	unescapeSpaces = strings.NewReplacer("%25", "%", "%20", " ")
)

func (v verdict) encode() string {
	var words []string
	for _, p := range v.places {
		words = append(words, p.encode())
	}
	for _, p := range v.onward {
		words = append(words, ">"+p.encode())
	}
	return strings.Join(words, " ")
}

func (p place) encode() string {
	if p.file == "" {
		return "outside"
	}
	return fmt.Sprintf("%s:%d", escapeSpaces.Replace(p.file), p.line)
}

// readRecording refuses a folder whose code is not that which was recorded.
func readRecording(path, root string) (*recording, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	checksum, err := checksumOf(root)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	if lines[0] != "checksum\t"+checksum {
		return nil, fmt.Errorf("%s is not a recording of this code, whose checksum is %s", path, checksum)
	}
	reader := &recordingReader{recording: recording{checksum: checksum}, root: root}
	for i, line := range lines[1:] {
		if err := reader.readLine(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+2, err)
		}
	}
	return &reader.recording, nil
}

type recordingReader struct {
	recording
	root string
	// sitesByPosition has those of the file that the rows are about.
	sitesByPosition map[string]site
}

func (r *recordingReader) readLine(line string) error {
	first, rest, _ := strings.Cut(line, "\t")
	switch first {
	case "reference":
		r.references = append(r.references, rest)
		return nil
	case "file":
		return r.enterFile(rest)
	}
	return r.readRow(first, strings.Split(rest, "\t"))
}

func (r *recordingReader) enterFile(file string) error {
	if familyOf(file) < 0 {
		return fmt.Errorf("%s is not a source file", file)
	}
	text, err := readSource(r.root, file)
	r.sitesByPosition = map[string]site{}
	for _, s := range sitesIn(file, text) {
		r.sitesByPosition[s.position()] = s
	}
	return err
}

func (r *recordingReader) readRow(position string, columns []string) error {
	s, isSite := r.sitesByPosition[position]
	if !isSite {
		return fmt.Errorf("there is no name at %s", position)
	}
	if len(columns) != len(r.references) {
		return fmt.Errorf("it has %d verdicts, from %d references", len(columns), len(r.references))
	}
	var verdicts []verdict
	for _, column := range columns {
		v, err := parseVerdict(column)
		if err != nil {
			return err
		}
		verdicts = append(verdicts, v)
	}
	r.sites = append(r.sites, s)
	r.verdicts = append(r.verdicts, verdicts)
	return nil
}

func parseVerdict(text string) (v verdict, err error) {
	for word := range strings.FieldsSeq(text) {
		word, isOnward := strings.CutPrefix(word, ">")
		p, err := parsePlace(word)
		if err != nil {
			return v, err
		}
		if isOnward {
			v.onward = append(v.onward, p)
		} else {
			v.places = append(v.places, p)
		}
	}
	return v, nil
}

func parsePlace(word string) (place, error) {
	if word == "outside" {
		return place{}, nil
	}
	colon := strings.LastIndexByte(word, ':')
	line, err := strconv.Atoi(word[colon+1:])
	if colon < 0 || err != nil {
		return place{}, fmt.Errorf("%q is not a place", word)
	}
	return place{unescapeSpaces.Replace(word[:colon]), line}, nil
}
