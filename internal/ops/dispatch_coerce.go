package ops

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"xfile/internal/base/text"
)

const (
	// maxStringLength is longer than any path or name, in characters.
	maxStringLength = 4096
	maxListLength   = 1000
)

// The types of argument that have forms of their own.
type (
	// jsonText is an object or a list, or the JSON text of one.
	jsonText string
	// words is a string, or a list of strings to be joined.
	words string
	// timestamp is an RFC 3339 time, or a date.
	timestamp struct{ time.Time }
)

// set converts a JSON value to a field's type.
func (p *Parameter) set(field reflect.Value, value any) (err error) {
	switch into := field.Addr().Interface().(type) {
	case *jsonText:
		*into = asJSONText(value)
	case *words:
		*into, err = p.asWords(value)
	case *timestamp:
		into.Time, err = p.asTime(value)
	case *bool:
		*into, err = p.asBool(value)
	case *int:
		*into, err = p.asInteger(value)
	default:
		err = p.setByKind(field, value)
	}
	return err
}

func (p *Parameter) setByKind(field reflect.Value, value any) error {
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return p.set(field.Elem(), value)
	case reflect.Slice:
		return p.setList(field, value)
	case reflect.Struct:
		return p.setStruct(field, value)
	}
	s, err := p.asString(value)
	field.SetString(s)
	return err
}

func (p *Parameter) setStruct(field reflect.Value, value any) error {
	decoder := json.NewDecoder(strings.NewReader(Encode(value)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(field.Addr().Interface()); err != nil {
		return p.invalid("cannot hold %s", echoJSON(value))
	}
	return nil
}

func (p *Parameter) setList(field reflect.Value, value any) error {
	items := p.itemsOf(value)
	if len(items) > maxListLength {
		return p.invalid("has %d entries, and the limit is %d", len(items), maxListLength).Suggest("Pass fewer at a time.")
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if err := p.set(field.Index(i), item); err != nil {
			return err
		}
	}
	return nil
}

// itemsOf also takes a list as JSON text, a single item, and numbers or choices with commas between them.
func (p *Parameter) itemsOf(value any) (items []any) {
	if list, isList := value.([]any); isList {
		return list
	}
	s, isText := value.(string)
	if !isText {
		return []any{value}
	}
	if json.Valid([]byte(s)) {
		if err := decodeJSON([]byte(s), &items); err == nil {
			return items
		}
	}
	var isSeparator func(rune) bool
	switch {
	case s == "":
		return nil
	case p.Enum != nil: // a choice may have a space, as "in progress" does
		isSeparator = func(r rune) bool { return r == ',' }
	case p.Items == "integer":
		isSeparator = func(r rune) bool { return r == ',' || r == ' ' }
	default: // a path may have either
		return []any{s}
	}
	for item := range strings.FieldsFuncSeq(s, isSeparator) {
		items = append(items, item)
	}
	return items
}

func asJSONText(value any) jsonText {
	if s, isText := value.(string); isText {
		return jsonText(s)
	}
	return jsonText(Encode(value))
}

func (p *Parameter) asWords(value any) (words, error) {
	var list []string
	err := p.setList(reflect.ValueOf(&list).Elem(), value)
	return words(strings.Join(list, " ")), err
}

func (p *Parameter) asBool(value any) (bool, error) {
	b, err := strconv.ParseBool(spelled(value))
	if err != nil {
		return false, p.invalid("must be true or false, not %s", echoJSON(value))
	}
	return b, nil
}

func (p *Parameter) asString(value any) (string, error) {
	if number, isNumber := value.(json.Number); isNumber { // as for an id that happens to be all digits
		value = number.String()
	}
	s, isText := value.(string)
	switch {
	case !isText:
		return "", p.invalid("must be a string, not %s", echoJSON(value))
	case !p.prose && utf8.RuneCountInString(s) > maxStringLength:
		return "", p.invalid("is over the limit of %d characters", maxStringLength)
	case p.Enum != nil:
		return p.asChoice(s)
	}
	return s, nil
}

func (p *Parameter) asChoice(s string) (string, error) {
	if choice, isKnown := p.synonyms[normalized(s)]; isKnown {
		return choice, nil
	}
	nearest, _ := text.Nearest(s, p.Enum)
	return "", p.invalid("must be one of %s, not %q", strings.Join(p.Enum, ", "), text.Echo(s)).Suggest("Did you mean %q?", nearest)
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

// normalized makes in_progress, inprogress and "In Progress" one word.
func normalized(choice string) string {
	return withoutSeparators.Replace(strings.ToLower(strings.TrimSpace(choice)))
}

// asInteger also takes "3", 3.0 and a task's number as it is shown, "#3".
func (p *Parameter) asInteger(value any) (int, error) {
	if value == "" && p.clears {
		return 0, nil
	}
	least := float64(*cmp.Or(p.Min, new(math.MinInt32)))
	most := float64(*cmp.Or(p.Max, new(math.MaxInt32)))
	number, err := strconv.ParseFloat(strings.TrimPrefix(spelled(value), "#"), 64)
	if p.Max == nil && strings.HasSuffix(p.Name, "limit") {
		number = min(number, most) // clients write a huge limit to mean none
	}
	isWhole := err == nil && number == math.Trunc(number)
	if !isWhole || number < least || number > most {
		wanted := p.wantedInteger()
		return 0, p.invalid("must be %s, not %s", wanted, echoJSON(value)).With("allowed", wanted).Suggest("Pass %s.", wanted)
	}
	return int(number), nil
}

func (p *Parameter) wantedInteger() string {
	wanted := "a whole number"
	if p.Min != nil {
		wanted += fmt.Sprintf(" from %d", *p.Min)
	}
	if p.Max != nil {
		wanted += fmt.Sprintf(" to %d", *p.Max)
	}
	return wanted
}

// asTime takes a time without a zone for UTC, as all times in results are.
func (p *Parameter) asTime(value any) (time.Time, error) {
	given := strings.Replace(strings.ToUpper(spelled(value)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999", time.DateOnly} {
		if t, err := time.Parse(layout, given); err == nil {
			return t, nil
		}
	}
	return time.Time{}, p.invalid("must be an RFC 3339 time, not %s", echoJSON(value)).Suggest("Pass a time such as 2026-01-31T09:00:00Z.")
}

// spelled returns a value as text, whether it came in quotes or not.
func spelled(value any) string { return strings.TrimSpace(fmt.Sprint(value)) }

func echoJSON(value any) string { return text.Echo(Encode(value)) }
