package ops

import (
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
	words  string
	moment struct{ time.Time }
)

// set converts a JSON value to a field's type.
func (p *Parameter) set(field reflect.Value, value any) (err error) {
	switch into := field.Addr().Interface().(type) {
	case *jsonText:
		given, isText := value.(string)
		if *into = jsonText(given); !isText {
			*into = jsonText(Encode(value))
		}
		return nil
	case *words:
		var list []string
		err = p.setList(reflect.ValueOf(&list).Elem(), value)
		*into = words(strings.Join(list, " "))
		return err
	case *moment:
		into.Time, err = p.asTime(value)
		return err
	case *bool:
		if *into, err = strconv.ParseBool(strings.TrimSpace(fmt.Sprint(value))); err != nil {
			return p.invalid("must be true or false, not %s", shown(Encode(value)))
		}
		return nil
	case *int:
		*into, err = p.asInteger(value)
		return err
	}
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return p.set(field.Elem(), value)
	case reflect.Slice:
		return p.setList(field, value)
	case reflect.Struct:
		decoder := json.NewDecoder(strings.NewReader(Encode(value)))
		if decoder.DisallowUnknownFields(); decoder.Decode(field.Addr().Interface()) != nil {
			return p.invalid("cannot hold %s", shown(Encode(value)))
		}
		return nil
	}
	s, err := p.asString(value)
	field.SetString(s)
	return err
}

// setList also takes a list as JSON text, a single item, and numbers or choices with commas between them.
func (p *Parameter) setList(field reflect.Value, value any) error {
	items, isList := value.([]any)
	switch s, isText := value.(string); {
	case isList:
	case isText && json.Valid([]byte(s)) && decodeJSON([]byte(s), &items) == nil:
	case isText && (p.Items == "integer" || p.Enum != nil || s == ""):
		for item := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ',' || r == ' ' && p.Enum == nil }) {
			items = append(items, item)
		}
	default:
		items = []any{value}
	}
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

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// bare makes in_progress, inprogress and "In Progress" one word.
func bare(choice string) string {
	return separators.Replace(strings.ToLower(strings.TrimSpace(choice)))
}

func (p *Parameter) asString(value any) (string, error) {
	s, ok := value.(string)
	if number, isNumber := value.(json.Number); isNumber { // as for an id that happens to be all digits
		s, ok = number.String(), true
	}
	switch {
	case !ok:
		return "", p.invalid("must be a string, not %s", shown(Encode(value)))
	case !p.prose && utf8.RuneCountInString(s) > maxStringLength:
		return "", p.invalid("is over the limit of %d characters", maxStringLength)
	case p.Enum == nil:
		return s, nil
	}
	if known, ok := p.synonyms[bare(s)]; ok {
		return known, nil
	}
	nearest, _ := text.Nearest(s, p.Enum)
	return "", p.invalid("must be one of %s, not %q", strings.Join(p.Enum, ", "), shown(s)).Suggest("Did you mean %q?", nearest)
}

func (p *Parameter) asInteger(value any) (int, error) {
	if value == "" && p.clears {
		return 0, nil
	}
	least, most := math.MinInt32, math.MaxInt32
	wanted := "a whole number"
	if p.Min != nil {
		least, wanted = *p.Min, fmt.Sprintf("%s from %d", wanted, *p.Min)
	}
	if p.Max != nil {
		most, wanted = *p.Max, fmt.Sprintf("%s to %d", wanted, *p.Max)
	}
	number, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(fmt.Sprint(value)), "#"), 64)
	if p.Max == nil && strings.HasSuffix(p.Name, "limit") {
		number = min(number, float64(most)) // clients write a huge limit to mean none
	}
	if err != nil || number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		return 0, p.invalid("must be %s, not %s", wanted, shown(Encode(value))).With("allowed", wanted).Suggest("Pass %s.", wanted)
	}
	return int(number), nil
}

// asTime takes a time without a zone for UTC, as all times in results are.
func (p *Parameter) asTime(value any) (time.Time, error) {
	given := strings.Replace(strings.ToUpper(strings.TrimSpace(fmt.Sprint(value))), " ", "T", 1)
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999", time.DateOnly} {
		if t, err := time.Parse(layout, given); err == nil {
			return t, nil
		}
	}
	return time.Time{}, p.invalid("must be an RFC 3339 time, not %s", shown(Encode(value))).Suggest("Pass a time such as 2026-01-31T09:00:00Z.")
}
