package typescript

import (
	"cmp"
	"strings"

	"xfile/internal/base/text"
	"xfile/internal/code/facts"
)

// Limits on what is kept for showing, in characters.
const (
	maxSignature = 1200
	maxAlias     = 240
	maxValue     = 60
	maxDoc       = 2000
)

// oneLine returns some source on one line, without comments or JSDoc's margin.
func (w *walker) oneLine(s span, limit int) string {
	source := w.source(span{s.start, max(s.start, s.end)})
	if len(source) <= limit && strings.IndexByte(source, '\n') < 0 && strings.IndexByte(source, '/') < 0 {
		return strings.TrimSpace(source)
	}
	line := make([]byte, 0, min(len(source), limit+8))
	var quote byte
	for i := 0; i < len(source) && (len(line) <= limit || source[i]&0xc0 == 0x80); i++ {
		c := source[i]
		if gap := gapAt(source[i:]); gap > 0 && (quote == 0 || c == '\n') {
			i += gap - 1
			line = appendGap(line, source[i+1:])
			continue
		}
		if c == quote && source[i-1] != '\\' {
			quote = 0
		} else if quote == 0 && (c == '"' || c == '\'' || c == '`') {
			quote = c
		}
		line = append(line, c)
	}
	if len(line) > limit {
		return text.Shorten(string(line)+"…", limit)
	}
	return strings.TrimSpace(string(line))
}

// gapAt measures the space and comments that start a text.
func gapAt(source string) int {
	rest := source
	for rest != "" {
		switch {
		case rest[0] == '\n':
			if rest = strings.TrimLeft(rest, " \t\n"); strings.HasPrefix(rest, "* ") || strings.HasPrefix(rest, "*\t") {
				rest = rest[1:]
			}
		case isSpace(rest[0]):
			rest = rest[1:]
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
		default:
			return len(source) - len(rest)
		}
	}
	return len(source)
}

// appendGap adds a space, or nothing beside a bracket.
func appendGap(line []byte, rest string) []byte {
	if len(line) == 0 || rest == "" || strings.IndexByte("([<", line[len(line)-1]) >= 0 {
		return line
	}
	if strings.IndexByte(")]>}", rest[0]) >= 0 && line[len(line)-1] == ',' {
		line = line[:len(line)-1]
	}
	if strings.IndexByte(")]>", rest[0]) >= 0 {
		return line
	}
	return append(line, ' ')
}

func (w *walker) describe(id declID, signature string, doc *jsdoc) {
	shown, prose := w.Prose(signature), w.Prose(w.docText(doc))
	detail := w.Detail(id)
	detail.Signature, detail.Doc = shown, prose
}

// shownName qualifies the names that other files can use.
func (w *walker) shownName(id declID) string {
	if w.Decls[id].Is(facts.Local) {
		return w.Name(id)
	}
	return w.QualifiedName(id)
}

func (w *walker) describeFunction(id declID, n node, doc *jsdoc) {
	d := w.Decls[id]
	if d.Name == 0 {
		return
	}
	var params []string
	eachParameter(cmp.Or(n.Field("parameters"), n.Field("parameter")), func(index int, p parameter) {
		params = append(params, w.describeParameter(p, doc, index))
	})
	arguments, prefix, result := text.Shorten(strings.Join(params, ", "), maxSignature), "", ""
	if d.Is(facts.Static) {
		prefix = "static "
	}
	if n.Has("async") {
		prefix += "async "
	}
	if written := n.Field("return_type"); written.Exists() {
		result = ": " + w.oneLine(spanOf(written.First()), maxSignature)
	} else if tag := doc.result(); tag != nil {
		result = ": " + w.oneLine(tag.written, maxSignature)
	} else if tag := doc.tag("type"); tag != nil && d.Is(facts.Getter) {
		result = ": " + w.oneLine(tag.written, maxSignature)
	}
	switch {
	case d.Kind == facts.KindFunction && n.Has("*"):
		prefix += "function* "
	case d.Kind == facts.KindFunction:
		prefix += "function "
	case n.Has("set"):
		prefix += "set "
	case d.Is(facts.Getter):
		prefix += "get "
	}
	generic := w.oneLine(spanOf(n.Field("type_parameters")), maxSignature)
	w.describe(id, prefix+w.shownName(id)+optionalMark(d)+generic+"("+arguments+")"+result, doc)
	if n.Field("name").Text() == "constructor" {
		shown := w.Prose(arguments)
		w.Detail(id).Arguments = shown
	}
}

func optionalMark(d facts.Decl) string {
	if d.Is(facts.Optional) {
		return "?"
	}
	return ""
}

// describeParameter leaves out modifiers, and shortens a default that would crowd out the rest.
func (w *walker) describeParameter(p parameter, doc *jsdoc, index int) string {
	shown, written := w.oneLine(spanOf(p.pattern), 2*maxValue), spanOf(p.annotation.First())
	optional := p.flags == facts.Optional
	if i := w.parameterTag(doc, index, p); i >= 0 && !p.annotation.Exists() {
		written, optional = doc.tags[i].written, w.isOptional(doc.tags[i])
	}
	if p.flags == facts.Variadic {
		shown = "..." + shown
	} else if optional && !p.fallback.Exists() {
		shown += "?"
	}
	if spelled := strings.TrimSuffix(w.oneLine(written, maxSignature), "="); strings.HasPrefix(spelled, "...") {
		shown += ": " + spelled[len("..."):] + "[]"
	} else if spelled != "" {
		shown += ": " + spelled
	}
	if p.fallback.Exists() {
		shown += " = " + w.oneLine(spanOf(p.fallback), maxValue/2)
	}
	return shown
}

// describeType describes a class, interface, alias, enum or namespace. rest follows its name.
func (w *walker) describeType(id declID, keyword string, rest span, doc *jsdoc) {
	limit := maxSignature
	if keyword == "type" {
		limit = maxAlias
	}
	tail := w.oneLine(rest, limit)
	if tail != "" && tail[0] != '<' {
		tail = " " + tail
	}
	w.describe(id, keyword+" "+w.shownName(id)+tail, doc)
}

// describeHolder describes a field, or a variable that is typed or visible to other files.
func (w *walker) describeHolder(id declID, h holder, written span, doc *jsdoc) {
	d := w.Decls[id]
	if d.Is(facts.Local) && d.Kind != facts.KindField && written == (span{}) {
		return
	}
	signature := w.shownName(id) + optionalMark(d)
	if h.keyword != "" {
		signature = h.keyword + " " + signature
	} else if d.Is(facts.Static) {
		signature = "static " + signature
	}
	if written != (span{}) {
		signature += ": " + w.oneLine(written, maxAlias)
	} else if h.value.Exists() && spanOf(h.value) != h.name {
		signature += " = " + w.oneLine(spanOf(h.value), maxValue)
	}
	w.describe(id, signature, doc)
}

// docText returns a comment without its stars.
func (w *walker) docText(doc *jsdoc) string {
	if doc == nil {
		return ""
	}
	var out strings.Builder
	out.Grow(min(int(doc.end-doc.start), maxDoc))
	for line := range strings.Lines(w.source(span{doc.start + 3, doc.end - 2})) {
		if margin := strings.TrimLeft(line, " \t"); strings.HasPrefix(margin, "*") {
			line = strings.TrimPrefix(margin[1:], " ")
		} else {
			line = margin
		}
		if out.WriteString(line); out.Len() > 4*maxDoc {
			break
		}
	}
	return text.Shorten(strings.TrimSpace(out.String()), maxDoc)
}

// fileDoc returns the first comment, if it says that it is about the file.
func (w *walker) fileDoc() string {
	if len(w.comments) > 0 {
		for _, tag := range []string{"@fileoverview", "@file", "@module", "@packageDocumentation"} {
			if strings.Contains(w.source(w.comments[0]), tag) {
				return strings.TrimSpace(strings.TrimPrefix(w.docText(&jsdoc{span: w.comments[0]}), tag))
			}
		}
	}
	return ""
}
