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
			if d.crossesFiles(i) && (around == "" || d.file.Path == around || d.targetFile(e).Path == around) {
				r := d.relationship(e)
				rows = append(rows, exportedRelationship{r.Path, r.Range.Start.Line, r.Type,
					r.Target.Path, r.Target.NameRange.Start.Line, r.Target.QualifiedName})
			}
		}
		slices.SortFunc(rows, func(a, b exportedRelationship) int {
			return cmp.Or(a.LineNumber-b.LineNumber, cmp.Compare(a.TargetFile, b.TargetFile), a.TargetLine-b.TargetLine,
				cmp.Compare(a.TargetSymbol, b.TargetSymbol), cmp.Compare(a.Type, b.Type))
		})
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
			files[row.SourceFile], files[row.TargetFile] = true, true
		}
	})
	return slices.Sorted(maps.Keys(files))
}

func (x *Index) writeJSON(out *bufio.Writer, around string) {
	cycles := [][]string{}
	if around == "" {
		for _, cycle := range x.Cycles() {
			cycles = append(cycles, cycle.Files)
		}
	} else if cycle := x.CycleThrough(around); cycle != nil {
		cycles = append(cycles, cycle.Files)
	}
	_, _ = fmt.Fprintf(out, `{"version":%d,"files":%s,"cycles":%s,"relationships":[`,
		exportVersion, asJSON(x.exportedFiles(around)), asJSON(cycles))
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

// A drawing names its nodes by number, so that a path is only ever a quoted label.
var drawings = map[Format]struct {
	head, node, arrow, tail string
	escape                  *strings.Replacer
}{
	DOT: {"digraph xfile {\n  rankdir=LR;\n  node [shape=box];\n", "  n%d [label=\"%s\"];\n", "  n%d -> n%d [label=\"%s\"];\n", "}\n",
		strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")},
	Mermaid: {"graph LR\n", "  n%d[\"%s\"]\n", "  n%[1]d -->|%[3]s| n%[2]d\n", "",
		strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "%", "#37;")},
}

func (x *Index) writeDrawing(out *bufio.Writer, format Format, around string) {
	drawing, files := drawings[format], x.exportedFiles(around)
	_, _ = out.WriteString(drawing.head)
	for i, file := range files {
		_, _ = fmt.Fprintf(out, drawing.node, i, drawing.escape.Replace(text.EscapeControls(file)))
	}
	x.exported(around, func(rows []exportedRelationship) {
		types := map[string][]string{}
		for _, row := range rows {
			types[row.TargetFile] = append(types[row.TargetFile], string(row.Type))
		}
		for _, target := range slices.Sorted(maps.Keys(types)) {
			from, _ := slices.BinarySearch(files, rows[0].SourceFile)
			if to, listed := slices.BinarySearch(files, target); listed {
				slices.Sort(types[target])
				_, _ = fmt.Fprintf(out, drawing.arrow, from, to, strings.Join(slices.Compact(types[target]), ", "))
			}
		}
	})
	_, _ = out.WriteString(drawing.tail)
}
