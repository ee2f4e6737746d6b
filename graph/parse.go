package graph

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"weak"

	"xfile/analysis"
	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// loadSource reads a source file, and keeps its text until its facts are needed. Reading it
// again then might give another version.
func (in *input) loadSource(l *lineage) {
	switch {
	case !in.edited:
		in.unparsed, in.unreadable = openSource(l.source, in.path)
	case in.text != nil:
		in.unparsed, in.unreadable = analysis.OpenText(in.path, *in.text)
	default: // the edit removes the file
		in.unreadable = fs.ErrNotExist
	}
	in.version = versionOf(in.unparsed, in.unreadable)
	in.missing = errors.Is(in.unreadable, fs.ErrNotExist)
	if in.missing {
		return
	}
	in.language, _ = languages.For(in.path)
	skimmer, canSkim := in.language.(lang.Skimmer)
	if !canSkim || in.unreadable != nil {
		return
	}
	outline, isReliable := skimmer.Skim(in.unparsed.Text())
	if !isReliable {
		outline = lang.OutlineOf(in.parse(l).File)
	}
	in.outline = outline
}

// parse returns the facts of a source file that has been loaded, or nil if it does not exist.
func (in *input) parse(l *lineage) *lang.File {
	if in.language == nil {
		return nil
	}
	in.parseOnce.Do(func() {
		in.file = &lang.File{File: in.factsOrReason(l), Path: in.path, Language: in.language}
		in.unparsed = nil
		in.isParsed.Store(true)
	})
	return in.file
}

// factsOrReason gives a file that cannot be analysed empty facts, which say why.
func (in *input) factsOrReason(l *lineage) *facts.File {
	if in.unreadable != nil {
		return skippedFacts(in.unreadable)
	}
	// Unsaved text is not stored: most of it lasts one keystroke.
	known, err := l.factsOf(in.unparsed, in.version, !in.edited)
	if err != nil {
		return skippedFacts(err)
	}
	return known
}

func skippedFacts(reason error) *facts.File {
	if pathError, ok := errors.AsType[*fs.PathError](reason); ok {
		reason = fmt.Errorf("it cannot be read: %w", pathError.Err)
	}
	skipped, _ := facts.Decode(facts.Skipped(reason.Error())) // it has just been encoded
	return skipped
}

// factsOf parses a file only if neither memory nor the store has its facts.
func (l *lineage) factsOf(file *analysis.File, key string, isWorthStoring bool) (*facts.File, error) {
	if known := l.facts.get(key); known != nil {
		return known, nil
	}
	store := l.options.Store
	if store != nil {
		if known, err := facts.Decode(store.Get(key)); err == nil {
			return l.facts.put(key, known), nil
		}
	}
	blob, err := l.analyze(file, key)
	if err != nil {
		return nil, err
	}
	if isWorthStoring && store != nil {
		store.Put(key, blob)
	}
	known, err := facts.Decode(blob)
	if err != nil {
		return nil, err
	}
	return l.facts.put(key, known), nil
}

// analyze parses a file, unless the guard refuses to.
func (l *lineage) analyze(file *analysis.File, key string) (blob []byte, err error) {
	l.parsed.Add(1)
	if l.options.Guard == nil {
		return file.Analyze()
	}
	refusal := l.options.Guard(key, func() { blob, err = file.Analyze() })
	if refusal != nil {
		return nil, refusal
	}
	return blob, err
}

// factsCache finds the facts that some snapshot still holds, without keeping any alive.
type factsCache struct{ files sync.Map }

func (c *factsCache) get(key string) *facts.File {
	if pointer, ok := c.files.Load(key); ok {
		return pointer.(weak.Pointer[facts.File]).Value()
	}
	return nil
}

func (c *factsCache) put(key string, file *facts.File) *facts.File {
	pointer := weak.Make(file)
	c.files.Store(key, pointer)
	// The cleanup must not hold the lineage, which holds the file.
	cache := weak.Make(c)
	runtime.AddCleanup(file, func(key string) {
		if c := cache.Value(); c != nil {
			c.files.CompareAndDelete(key, pointer)
		}
	}, key)
	return file
}

func (in *input) shape(name string) facts.Shape {
	shape, ok := in.shapes.Load(name)
	if !ok {
		shape, _ = in.shapes.LoadOrStore(strings.Clone(name), in.file.ShapeOf(name))
	}
	return shape.(facts.Shape)
}
