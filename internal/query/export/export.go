// Package export writes out the graph of a checkout, or the part of it around one file.
package export

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"xfile/graph"
	"xfile/internal/base/atomicfile"
	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/target"
)

// Graph is a graph that is ready to be written.
type Graph struct {
	index  *graph.Index
	format graph.Format
	root   string
	// around is a file, or "" for the whole checkout.
	around string
}

// Open takes a file, or a root of a checkout to mean all of it. The name "" means the client's first root.
func Open(ctx context.Context, locator target.Locator, name string, format graph.Format) (*Graph, error) {
	place, around, err := locate(ctx, locator, name)
	if err != nil {
		return nil, err
	}
	defer place.Release()
	view, err := place.AskIndex(ctx, nil, locator.Progress)
	if err != nil {
		return nil, err
	}
	if around != "" {
		file := target.Target{Place: place}
		if _, err := file.Symbols(view); err != nil { // it is in no language that is analysed
			return nil, err
		}
	}
	return &Graph{index: view.Index, format: format, root: place.Root, around: around}, nil
}

func locate(ctx context.Context, locator target.Locator, name string) (place workspace.Place, around string, err error) {
	roots, err := locator.Access.Roots()
	if err != nil {
		return place, "", err
	}
	if name == "" {
		place, err = locator.Access.Locate(roots[0].Tree.Abs(roots[0].Path))
		return place, "", err
	}
	place, err = locator.Access.Locate(name)
	if err != nil || place.Path == "." {
		return place, "", err
	}
	place.Release()
	file, err := locator.Locate(ctx, name)
	return file.Place, file.Path, err
}

// Write streams the graph.
func (g *Graph) Write(w io.Writer) error { return g.index.Export(w, g.format, g.around) }

// Text returns the graph, unless it has more than some bytes.
func (g *Graph) Text(maxBytes int) (text string, fits bool) {
	buffer := &limitedBuffer{limit: maxBytes}
	if err := g.Write(buffer); err != nil {
		return "", false
	}
	return buffer.text.String(), true
}

type limitedBuffer struct {
	text  bytes.Buffer
	limit int
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > b.limit {
		return 0, io.ErrShortBuffer
	}
	return b.text.Write(p)
}

// Saved says where a graph went that is too large for a result.
type Saved struct {
	Bytes  int64        `json:"bytes"`
	Format graph.Format `json:"format"`
	Note   string       `json:"note"`
	Path   string       `json:"path"`
}

var extensions = map[graph.Format]string{graph.JSON: ".json", graph.DOT: ".dot", graph.Mermaid: ".mmd"}

// Save writes the graph to a file in the cache, in place of the last export of the same part.
func (g *Graph) Save(w *workspace.Workspace) (Saved, error) {
	path := filepath.Join(w.CacheFolder("exports"), home.ShortName(g.root, g.around)+extensions[g.format])
	size, err := g.writeFile(path)
	if err != nil {
		const message = "the graph is too large for a result, and could not be written to the cache: %v"
		return Saved{}, fault.New(fault.ResponseSizeExceeded, message, err).
			Suggest("Pass filepath for a part of it, or run `xfile export`.")
	}
	const note = "The graph is too large for a result, so it is in this file. Pass filepath for the part around one file."
	return Saved{Bytes: size, Format: g.format, Note: note, Path: path}, nil
}

func (g *Graph) writeFile(path string) (size int64, err error) {
	if !filepath.IsAbs(path) {
		return 0, errors.New("there is no cache folder")
	}
	err = atomicfile.Write(path, func(draft *os.File) error {
		if err := g.Write(draft); err != nil {
			return err
		}
		size, err = draft.Seek(0, io.SeekCurrent)
		return err
	})
	return size, err
}
