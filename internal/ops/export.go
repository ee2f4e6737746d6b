package ops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"xfile/graph"
	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
)

type exportInput struct {
	Format   string `arg:"format" enum:"json,dot=graphviz,mermaid" help:"Default json."`
	Filepath string `arg:"filepath,file_path" help:"Export only what this file uses and what uses it."`
}

var exportGraph = define(Operation{
	Name: "export_graph", Set: "code",
	Description: "Export the relationships between files, whole or around one file. " +
		"A graph too large for a result is written to a file, whose path is returned.",
}, export)

var exportExtensions = map[graph.Format]string{graph.JSON: ".json", graph.DOT: ".dot", graph.Mermaid: ".mmd"}

func export(ctx context.Context, call *Call, in exportInput) (string, error) {
	place, around, err := call.locateExport(ctx, in.Filepath)
	if err != nil {
		return "", err
	}
	defer place.Release()
	view, err := place.AskIndex(ctx, nil, call.Progress)
	if err != nil {
		return "", err
	}
	if around != "" {
		if _, err := (target{Place: place}).lookup(view); err != nil {
			return "", err
		}
	}
	format := graph.Format(cmp.Or(in.Format, string(graph.JSON)))
	write := func(w io.Writer) error { return view.Index.Export(w, format, around) }
	if call.Output != nil {
		return "", write(call.Output)
	}
	small := &limitedBuffer{limit: 8 * MaxResultTokens}
	if write(small) == nil && call.fits(small.text.String()) {
		return small.text.String(), nil
	}
	path := filepath.Join(call.Access.Workspace.CacheFolder("exports"), home.ShortName(place.Root, around)+exportExtensions[format])
	size, err := writeWhole(path, write)
	if err != nil {
		return "", fault.New(fault.ResponseSizeExceeded, "the graph is too large for a result, and could not be written to the cache: %v", err).
			Suggest("Pass filepath for a part of it, or run `xfile export`.")
	}
	return Encode(map[string]any{"path": path, "format": format, "bytes": size,
		"note": "The graph is too large for a result, so it is in this file. Pass filepath for the part around one file."}), nil
}

// locateExport takes a file, or a root of a checkout to mean all of it.
func (c *Call) locateExport(ctx context.Context, name string) (place workspace.Place, around string, err error) {
	roots, err := c.Access.Roots()
	if err != nil {
		return place, "", err
	}
	if place, err = c.Access.Locate(cmp.Or(name, roots[0].Tree.Abs(roots[0].Path))); err != nil || name == "" || place.Path == "." {
		return place, "", err
	}
	place.Release()
	file, err := c.locate(ctx, name)
	return file.Place, file.Path, err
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

// writeWhole renames a finished file into place, so that no reader sees half of one.
func writeWhole(path string, write func(io.Writer) error) (size int64, err error) {
	if !filepath.IsAbs(path) {
		return 0, errors.New("there is no cache folder")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	err = write(file)
	size, _ = file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	return size, os.Rename(file.Name(), path)
}
