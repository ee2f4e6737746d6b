package graph

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"xfile/internal/base/text"
)

// Format is a way to write a graph.
type Format string

// JSON lists every relationship. The other two draw one arrow for each pair of files.
const (
	JSON    Format = "json"
	DOT     Format = "dot"
	Mermaid Format = "mermaid"
)

// exportVersion changes only when a field of the JSON changes its meaning.
const exportVersion = 1

type exportedRelationship struct {
	SourceFile   string           `json:"source_file"`
	LineNumber   int              `json:"line_number"`
	Type         RelationshipType `json:"relationship_type"`
	TargetFile   string           `json:"target_file"`
	TargetLine   int              `json:"target_line"`
	TargetSymbol string           `json:"target_symbol"`
	// OverloadLine is that of the signature which a call chose, in TargetFile.
	OverloadLine int `json:"overload_line,omitempty"`
}

func exportRelationship(use Relationship) exportedRelationship {
	row := exportedRelationship{
		SourceFile:   use.Path,
		LineNumber:   use.Range.Start.Line,
		Type:         use.Type,
		TargetFile:   use.Target.Path,
		TargetLine:   use.Target.NameRange.Start.Line,
		TargetSymbol: use.Target.UniqueName(),
	}
	if use.Overload != nil {
		row.OverloadLine = use.Overload.NameRange.Start.Line
	}
	return row
}

func compareExported(a, b exportedRelationship) int {
	return cmp.Or(
		a.LineNumber-b.LineNumber,
		cmp.Compare(a.TargetFile, b.TargetFile),
		a.TargetLine-b.TargetLine,
		cmp.Compare(a.TargetSymbol, b.TargetSymbol),
		cmp.Compare(a.Type, b.Type),
		a.OverloadLine-b.OverloadLine,
	)
}

// Export writes the relationships between files: all of them, or if around is a
// path, those from and to that file. The output depends only on the files' content.
func (x *Index) Export(w io.Writer, format Format, around string) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	switch format {
	case JSON:
		x.writeJSON(out, around)
	case DOT, Mermaid:
		x.writeDrawing(out, format, around)
	default:
		return fmt.Errorf("unknown format %q: use json, dot or mermaid", format)
	}
	return out.Flush()
}

// exported calls visit with each file's relationships, so that a large graph is never held whole.
func (x *Index) exported(around string, visit func([]exportedRelationship)) {
	x.each(func(d *describer) {
		var rows []exportedRelationship
		for i, e := range d.edges {
			isWanted := around == "" || d.file.Path == around || d.targetFile(e).Path == around
			if isWanted && d.crossesFiles(i) {
				rows = append(rows, exportRelationship(d.relationship(e)))
			}
		}
		slices.SortFunc(rows, compareExported)
		visit(slices.Compact(rows))
	})
}

func (x *Index) exportedFiles(around string) []string {
	if around == "" {
		return append([]string{}, x.files...)
	}
	files := map[string]bool{around: true}
	x.exported(around, func(rows []exportedRelationship) {
		for _, row := range rows {
			files[row.SourceFile] = true
			files[row.TargetFile] = true
		}
	})
	return slices.Sorted(maps.Keys(files))
}

func (x *Index) exportedCycles(around string) [][]string {
	cycles := [][]string{}
	if around == "" {
		for _, cycle := range x.Cycles() {
			cycles = append(cycles, cycle.Files)
		}
	} else if cycle := x.CycleThrough(around); cycle != nil {
		cycles = append(cycles, cycle.Files)
	}
	return cycles
}

func (x *Index) writeJSON(out *bufio.Writer, around string) {
	_, _ = fmt.Fprintf(out, `{"version":%d,"files":%s,"cycles":%s,"relationships":[`,
		exportVersion, asJSON(x.exportedFiles(around)), asJSON(x.exportedCycles(around)))
	separator := ""
	x.exported(around, func(rows []exportedRelationship) {
		for _, row := range rows {
			_, _ = fmt.Fprintf(out, "%s%s", separator, asJSON(row))
			separator = ","
		}
	})
	_, _ = out.WriteString("]}\n")
}

// asJSON is for strings and numbers, which always encode. The encoder escapes only some control characters.
func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return text.EscapeControls(string(encoded))
}

// drawingSyntax is how one language for drawings writes a graph. Nodes are named by number,
// so that a path is only ever a quoted label.
type drawingSyntax struct {
	head, tail string
	// node formats a number and a label, and arrow two numbers and a label.
	node, arrow string
	escape      *strings.Replacer
}

var drawings = map[Format]drawingSyntax{
	DOT: {
		head:   "digraph xfile {\n  rankdir=LR;\n  node [shape=box];\n",
		node:   "  n%d [label=\"%s\"];\n",
		arrow:  "  n%d -> n%d [label=\"%s\"];\n",
		tail:   "}\n",
		escape: strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;"),
	},
	Mermaid: {
		head:   "graph LR\n",
		node:   "  n%d[\"%s\"]\n",
		arrow:  "  n%[1]d -->|%[3]s| n%[2]d\n",
		escape: strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "%", "#37;"),
	},
}

func (x *Index) writeDrawing(out *bufio.Writer, format Format, around string) {
	drawing := drawings[format]
	files := x.exportedFiles(around)
	_, _ = out.WriteString(drawing.head)
	for i, file := range files {
		_, _ = fmt.Fprintf(out, drawing.node, i, drawing.escape.Replace(text.EscapeControls(file)))
	}
	x.exported(around, func(rows []exportedRelationship) {
		typesByTarget := map[string][]string{}
		for _, row := range rows {
			typesByTarget[row.TargetFile] = append(typesByTarget[row.TargetFile], string(row.Type))
		}
		for _, target := range slices.Sorted(maps.Keys(typesByTarget)) {
			to, isDrawn := slices.BinarySearch(files, target)
			if !isDrawn { // an ignored file can be imported, but is not in the index
				continue
			}
			from, _ := slices.BinarySearch(files, rows[0].SourceFile)
			types := slices.Compact(slices.Sorted(slices.Values(typesByTarget[target])))
			_, _ = fmt.Fprintf(out, drawing.arrow, from, to, strings.Join(types, ", "))
		}
	})
	_, _ = out.WriteString(drawing.tail)
}
