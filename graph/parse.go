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
	in.unreadable = fs.ErrNotExist
	if !in.edited {
		in.unparsed, in.unreadable = openSource(l.source, in.path)
	} else if in.text != nil {
		in.unparsed, in.unreadable = analysis.OpenText(in.path, *in.text)
	}
	in.version, in.missing = versionOf(in.unparsed, in.unreadable), errors.Is(in.unreadable, fs.ErrNotExist)
	if in.language, _ = languages.For(in.path); in.missing {
		in.language = nil
	}
	skimmer, canSkim := in.language.(lang.Skimmer)
	if !canSkim || in.unreadable != nil {
		return
	}
	var regular bool
	if in.outline, regular = skimmer.Skim(in.unparsed.Text()); !regular {
		in.outline = lang.OutlineOf(in.parse(l).File)
	}
}

// parse returns the facts of a source file that has been loaded, or nil if it does not exist.
func (in *input) parse(l *lineage) *lang.File {
	if in.language == nil {
		return nil
	}
	in.parseOnce.Do(func() {
		var known *facts.File
		err := in.unreadable
		if err == nil {
			known, err = l.factsOf(in.unparsed, in.version, !in.edited)
		}
		if unreadable := (*fs.PathError)(nil); errors.As(err, &unreadable) {
			err = fmt.Errorf("it cannot be read: %w", unreadable.Err)
		}
		if err != nil {
			known, _ = facts.Decode(facts.Skipped(err.Error()))
		}
		in.file, in.unparsed = &lang.File{File: known, Path: in.path, Language: in.language}, nil
		in.isParsed.Store(true)
	})
	return in.file
}

// factsOf parses a file only if neither memory nor the store has its facts. Unsaved
// text is not stored: most of it lasts one keystroke.
func (l *lineage) factsOf(file *analysis.File, key string, store bool) (*facts.File, error) {
	if known := l.facts.get(key); known != nil {
		return known, nil
	}
	if l.options.Store != nil {
		if known, err := facts.Decode(l.options.Store.Get(key)); err == nil {
			return l.facts.put(key, known), nil
		}
	}
	var blob []byte
	var err error
	analyze := func() { blob, err = file.Analyze() }
	if l.parsed.Add(1); l.options.Guard == nil {
		analyze()
	} else if refusal := l.options.Guard(key, analyze); refusal != nil {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	if store && l.options.Store != nil {
		l.options.Store.Put(key, blob)
	}
	known, err := facts.Decode(blob)
	if err != nil {
		return nil, err
	}
	return l.facts.put(key, known), nil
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
