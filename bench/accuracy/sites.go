package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// site is a name to ask about. Its line counts from 1, and its column UTF-16 units from 0.
type site struct {
	place
	column   int
	name     string
	isMember bool
}

// family is a group of languages that one server answers for.
type family struct {
	// ids holds LSP's name of the language, by extension.
	ids map[string]string
	// tokens matches comments and strings too, so that the words in them are passed over.
	// Finding sites must not use xfile's own parser, or what that misses would never be asked.
	tokens   *regexp.Regexp
	keywords []string
}

const (
	quoted    = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
	slashed   = `//[^\n]*|/\*(?s:.*?)\*/|` + "`[^`]*`"
	wordToken = `[\pL\pN_$]+`
)

var families = []family{
	{map[string]string{".py": "python"},
		regexp.MustCompile(`#[^\n]*|"""(?s:.*?)"""|'''(?s:.*?)'''|` + quoted + "|" + wordToken),
		strings.Fields(`False None True and as assert async await break class cls continue def del elif else except finally for from
			global if import in is lambda nonlocal not or pass raise return self super try while with yield`)},
	{map[string]string{".go": "go"},
		regexp.MustCompile(slashed + "|" + quoted + "|" + wordToken),
		strings.Fields(`break case chan const continue default defer else fallthrough for func go goto if import interface map
			package range return select struct switch type var`)},
	{map[string]string{".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
		".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact"},
		regexp.MustCompile(slashed + "|" + quoted + "|#?" + wordToken),
		strings.Fields(`as async await break case catch class const constructor continue default delete do else export exports extends false
			finally for from function if implements import in instanceof interface let module new null of override require return static super switch this
			throw true try type typeof undefined var void while yield`)},
}

func familyOf(file string) int {
	return slices.IndexFunc(families, func(f family) bool { return f.ids[path.Ext(file)] != "" })
}

// sourceFiles lists the files with some extensions or, given none, those of the largest family.
func sourceFiles(root string, extensions []string) ([]string, error) {
	groups := make([][]string, len(families))
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && file != "." &&
			(name[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "dist", "testdata"}, name)) {
			return fs.SkipDir
		}
		if i := familyOf(file); i >= 0 && entry.Type().IsRegular() && (len(extensions) == 0 || slices.Contains(extensions, path.Ext(file))) {
			groups[i] = append(groups[i], file)
		}
		return nil
	})
	return slices.MaxFunc(groups, func(a, b []string) int { return len(a) - len(b) }), err
}

// maxPerName keeps a few much-used names from deciding the score.
const maxPerName = 8

// sample draws up to count sites, half of them members. The same files give the same sites.
func sample(root string, extensions []string, count int) (drawn []site, err error) {
	files, err := sourceFiles(root, extensions)
	if err != nil {
		return nil, err
	}
	var all []site
	for _, file := range files {
		text, err := readSource(root, file)
		if err != nil {
			return nil, err
		}
		all = append(all, sitesIn(file, text)...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no Python, Go, TypeScript or JavaScript to sample", root)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	perKind, perName := map[bool]int{}, map[site]int{}
	for _, s := range all {
		key := site{name: s.name, isMember: s.isMember}
		if perKind[s.isMember] < count/2 && perName[key] < maxPerName {
			perKind[s.isMember]++
			perName[key]++
			drawn = append(drawn, s)
		}
	}
	slices.SortFunc(drawn, compareSites)
	return drawn, nil
}

func compareSites(a, b site) int {
	return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, a.column-b.column)
}

func readSource(root, file string) (string, error) {
	content, err := fs.ReadFile(os.DirFS(root), file)
	return strings.ToValidUTF8(strings.TrimPrefix(string(content), "\ufeff"), "?"), err
}

// maxColumn leaves out the long lines of bundles and data.
const maxColumn = 500

func sitesIn(file, text string) (sites []site) {
	f := families[familyOf(file)]
	line, lineStart, counted := 1, 0, 0
	for _, match := range f.tokens.FindAllStringIndex(text, -1) {
		start, word, after := match[0], text[match[0]:match[1]], text[match[1]:]
		if breaks := strings.Count(text[counted:start], "\n"); breaks > 0 {
			line, lineStart = line+breaks, strings.LastIndexByte(text[:start], '\n')+1
		}
		counted = start
		before := text[lineStart:start]
		isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...")
		switch {
		case len(before) > maxColumn, strings.ContainsAny(word[:1], "0123456789\"'`/"), word[0] == '#' && f.ids[".py"] != "":
		case !isMember && (slices.Contains(f.keywords, word) || isLabel(after, f) || before == "package "):
		default:
			sites = append(sites, site{place{file, line}, len(utf16.Encode([]rune(before))), word, isMember})
		}
	}
	return sites
}

// isLabel reports a keyword argument, or a key in a JavaScript object: servers differ on
// whether those are declarations or references.
func isLabel(after string, f family) bool {
	if f.ids[".py"] != "" {
		return strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
	}
	return f.ids[".js"] != "" && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, "?:"))
}
