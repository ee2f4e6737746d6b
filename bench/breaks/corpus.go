package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xfile/analysis"
	"xfile/graph"
)

// corpus is a folder of code, of which the files in its commonest language are edited.
type corpus struct {
	folder, language string
	snapshot         *graph.Snapshot
	index            *graph.Index
	// texts holds the source files, with plain line ends.
	texts map[string]string
}

func openCorpus(folder string) (*corpus, error) {
	c := &corpus{folder: folder, snapshot: graph.New(graph.FromFS(os.DirFS(folder)), graph.Options{}), texts: map[string]string{}}
	var err error
	c.index, err = c.snapshot.Index(context.Background(), nil)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, path := range c.index.Files() {
		if strings.Contains("/"+path, "/node_modules/") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder, path))
		if err != nil {
			return nil, err
		}
		c.texts[path] = strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
		language := analysis.Language(path)
		counts[language]++
		if counts[language] > counts[c.language] {
			c.language = language
		}
	}
	if c.language == "" {
		return nil, fmt.Errorf("%s is no folder of source code", folder)
	}
	return c, nil
}

func (c *corpus) checkCalls(out io.Writer) {
	checked, reported := 0, 0
	for _, path := range c.index.Files() {
		misfits, count := c.index.Misfits(path)
		checked += count
		reported += len(misfits)
		for _, misfit := range misfits {
			_, _ = fmt.Fprintln(out, "  ", misfit)
		}
	}
	_, _ = fmt.Fprintf(out, "unchanged: %d of %d checked calls are reported\n", reported, checked)
}

var identifier = regexp.MustCompile(`[\p{L}_$][\p{L}\p{N}_$]*`)

// subjects returns the declarations whose names are unique in their file and spelled in another.
// That goes by the text, so that the choice owes nothing to what xfile can resolve.
func (c *corpus) subjects() []subject {
	filesByWord := map[string]int{}
	for _, text := range c.texts {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(identifier.FindAllString(text, -1)))) {
			filesByWord[word]++
		}
	}
	var all []subject
	for _, path := range c.index.Files() {
		if c.texts[path] == "" || analysis.Language(path) != c.language {
			continue
		}
		symbols := c.index.Query().Symbols(path)
		namesakes := map[string]int{}
		for _, s := range symbols {
			namesakes[s.QualifiedName]++
		}
		for _, s := range symbols {
			isDeclaration := slices.Contains([]string{"function", "method", "class", "interface"}, s.Kind)
			// The language calls these itself, so no use spells them.
			isSpecial := strings.HasPrefix(s.Name, "__") || slices.Contains([]string{"constructor", "init", "main"}, s.Name)
			if isDeclaration && !isSpecial && namesakes[s.QualifiedName] == 1 && filesByWord[s.Name] > 1 {
				all = append(all, subject{Symbol: s, text: c.texts[path], language: c.language})
			}
		}
	}
	return all
}

// seed chooses edits that can be made together.
func (c *corpus) seed(m mutation, count int, random *rand.Rand) batch {
	subjects := c.subjects()
	random.Shuffle(len(subjects), func(i, j int) { subjects[i], subjects[j] = subjects[j], subjects[i] })
	var chosen batch
	for _, s := range subjects {
		if len(chosen) == count {
			break
		}
		s.serial = len(chosen)
		e := edit{subject: s, splices: m.apply(s)}
		if len(e.splices) == 0 || slices.ContainsFunc(chosen, e.overlaps) {
			continue
		}
		trial := append(slices.Clone(chosen), e)
		edited := c.snapshot.With(graph.Edit(s.Path, trial.textOf(s.Path, s.text)))
		if edited.Query().File(s.Path).SyntaxErrorLine == 0 {
			chosen = trial
		}
	}
	return chosen
}
