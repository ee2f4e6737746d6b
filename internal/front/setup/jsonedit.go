package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"xfile/internal/base/text"
)

// object is a JSON object whose members keep their order.
type object []member

type member struct {
	name  string
	value any
}

// encode puts a value on one line if indent is "". A list of strings always takes one.
func encode(value any, indent string) string {
	var items []string
	opening, closing := "[", "]"
	switch value := value.(type) {
	case object:
		opening, closing = "{", "}"
		for _, m := range value {
			items = append(items, encode(m, indent))
		}
	case []object:
		for _, item := range value {
			items = append(items, encode(item, indent))
		}
	case []string:
		for _, item := range value {
			items, indent = append(items, encode(item, "")), ""
		}
	case member:
		return encode(value.name, "") + ": " + encode(value.value, indent)
	default:
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string or a number
		return strings.TrimSpace(out.String())
	}
	if indent == "" {
		return opening + strings.Join(items, ", ") + closing
	}
	return opening + strings.ReplaceAll("\n"+strings.Join(items, ",\n"), "\n", "\n"+indent) + "\n" + closing
}

// path leads to a value, by the names of members and the indexes of elements.
type path []any

func (p path) to(step any) path { return append(slices.Clip(p), step) }

// document is JSON, perhaps with comments and trailing commas. After an error it has no
// values, and edits do nothing.
type document struct {
	text string
	root hujson.Value
	err  error
}

const blank = " \t\r\n"

func parseJSON(content string) *document {
	d := &document{}
	d.load(content)
	if d.err != nil {
		// Editors take a file with nothing but comments for an empty object.
		if content != "" && !strings.HasSuffix(content, "\n") {
			content += "\n"
		}
		empty := &document{}
		empty.load(content + "{}\n")
		if empty.err == nil && empty.root.StartOffset == len(content) {
			return empty
		}
	}
	return d
}

func (d *document) load(content string) {
	if text.MayNestTooDeeply([]byte(content)) {
		d.text, d.err = content, errors.New("this has too many brackets to be a file of settings")
		return
	}
	root, err := hujson.Parse([]byte(content + "\n")) // it wants an end to a last comment
	d.text = content
	d.root = root
	if err != nil {
		d.err = fmt.Errorf("this is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	} else if root.Value.Kind() != '{' {
		d.err = errors.New("this is not a JSON object")
	}
}

func (d *document) splice(from, to int, replacement string) {
	d.load(d.text[:from] + replacement + d.text[to:])
}

// item is a member or an element.
type item struct {
	key   any
	start int
	value *hujson.Value
}

func itemsOf(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch composite := container.Value.(type) {
	case *hujson.Object:
		for i, m := range composite.Members {
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &composite.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range composite.Elements {
			items = append(items, item{i, element.StartOffset, &composite.Elements[i]})
		}
	}
	return items
}

// indexOf takes the last of two members with one name, as the clients do. It returns -1 for none.
func indexOf(items []item, key any) int {
	for i, it := range slices.Backward(items) {
		if it.key == key {
			return i
		}
	}
	return -1
}

// at returns the value at a path, or nil.
func (d *document) at(steps ...any) *hujson.Value {
	if d.err != nil {
		return nil
	}
	value := &d.root
	for _, step := range steps {
		items := itemsOf(value)
		i := indexOf(items, step)
		if i < 0 {
			return nil
		}
		value = items[i].value
	}
	return value
}

func (d *document) length(steps ...any) int { return len(itemsOf(d.at(steps...))) }

func (d *document) names(steps ...any) (names []any) {
	for _, it := range itemsOf(d.at(steps...)) {
		names = append(names, it.key)
	}
	return names
}

// texts returns a string, or the strings of a list.
func (d *document) texts(steps ...any) (texts []string) {
	value := d.at(steps...)
	if value != nil && value.Value.Kind() == '"' {
		return []string{value.Value.(hujson.Literal).String()}
	}
	for i := range itemsOf(value) {
		texts = append(texts, d.texts(path(steps).to(i)...)...)
	}
	return texts
}

// set leaves a value that is right already as it is written.
func (d *document) set(p path, value any) {
	parent, key := p[:len(p)-1], p[len(p)-1].(string)
	switch old := d.at(p...); {
	case d.err != nil:
	case old != nil:
		if text, isText := value.(string); isText && slices.Equal(d.texts(p...), []string{text}) && old.Value.Kind() == '"' {
			return
		}
		if list, isList := value.([]string); !isList || !slices.Equal(d.texts(p...), list) {
			d.splice(old.StartOffset, old.EndOffset, encode(value, ""))
		}
	case d.at(parent...) == nil:
		d.set(parent, object{{key, value}})
	default:
		d.insert(parent, '{', member{key, value})
	}
}

// push adds an object to a list.
func (d *document) push(list path, value any) {
	if d.at(list...) == nil {
		d.set(list, []object{value.(object)})
	} else {
		d.insert(list, '[', value)
	}
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// indentAt returns the indent of the line that has an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// commaAfter returns the offset of the comma that follows a value, or -1.
func (d *document) commaAfter(value *hujson.Value) int {
	if offset := value.EndOffset + len(value.AfterExtra); d.text[offset] == ',' {
		return offset
	}
	return -1
}

// insert adds a last item to a container, after any comments and in the container's layout.
func (d *document) insert(p path, kind hujson.Kind, value any) {
	container := d.at(p...)
	if container.Value.Kind() != kind {
		dotted := strings.Trim(strings.ReplaceAll(fmt.Sprint(p), " ", "."), "[]")
		wanted := map[hujson.Kind]string{'{': "an object", '[': "a list"}[kind]
		d.err = fmt.Errorf("%s must be %s", dotted, wanted)
		return
	}
	step := "  "
	if match := firstIndent.FindStringSubmatch(d.text); match != nil {
		step = match[1]
	}
	items, closing := itemsOf(container), container.EndOffset-1
	end := len(strings.TrimRight(d.text[:closing], blank))
	outer := d.indentAt(container.StartOffset)
	onLines := func(indent string) string { return strings.ReplaceAll("\n"+encode(value, step), "\n", "\n"+indent) }
	closesOwnLine := strings.Contains(d.text[end:closing], "\n")
	if len(items) == 0 {
		if closesOwnLine {
			d.splice(end, end, onLines(outer+step))
		} else {
			d.splice(end, closing, onLines(outer+step)+"\n"+outer)
		}
		return
	}
	last, added := items[len(items)-1], " "+encode(value, "")
	if indent := d.indentAt(last.start); closesOwnLine {
		added = onLines(cmp.Or(indent, step))
	}
	if d.commaAfter(last.value) >= 0 {
		d.splice(end, end, added+",")
	} else {
		d.splice(last.value.EndOffset, end, ","+d.text[last.value.EndOffset:end]+added)
	}
}

// remove deletes a value, and each container that this leaves without items or comments.
func (d *document) remove(p path) {
	if d.at(p...) == nil {
		return
	}
	parent := p[:len(p)-1]
	items := itemsOf(d.at(parent...))
	i := indexOf(items, p[len(p)-1])
	start, end := items[i].start, items[i].value.EndOffset
	edited := d.text
	comma := d.commaAfter(items[i].value)
	if comma >= 0 {
		edited = edited[:comma] + edited[comma+1:]
	}
	// The line end before it may close a comment, so it stays unless another follows.
	before := len(strings.TrimRight(edited[:start], blank))
	if rest := strings.TrimLeft(edited[end:], " \t\r"); rest[0] == '\n' || !strings.Contains(edited[before:start], "\n") {
		edited = edited[:before] + edited[end:]
	} else {
		edited = edited[:start] + rest
	}
	if comma < 0 && i > 0 {
		previous := d.commaAfter(items[i-1].value)
		edited = edited[:previous] + edited[previous+1:]
	}
	d.load(edited)
	if len(parent) > 0 && d.isEmpty(d.at(parent...)) {
		d.remove(parent)
	}
}

func (d *document) isEmpty(container *hujson.Value) bool {
	return container != nil && strings.Trim(d.text[container.StartOffset+1:container.EndOffset-1], blank) == ""
}

// isBare reports an empty object with no comment anywhere.
func (d *document) isBare() bool { return d.err == nil && strings.Trim(d.text, blank+"{}") == "" }
