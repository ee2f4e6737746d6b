package ops

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"xfile/internal/fault"
	"xfile/internal/text"
)

// maxStringLength is longer than any path or name, in characters.
const maxStringLength = 4096

// Parameter is one field of an operation's input, as its tags describe it:
//
//	arg:"name,alias…"  help:"…"  required:""  enum:"a,b=alias=alias"  min:"0"  max:"9"
//
// An integer that may be omitted or zero is a pointer.
type Parameter struct {
	Name, Help string
	// Type is the JSON Schema type: string or integer.
	Type     string
	Required bool
	Enum     []string
	Min, Max *int

	aliases  []string
	synonyms map[string]string // every accepted spelling of each value in Enum
	field    int
}

func parametersOf(input reflect.Type) (parameters []Parameter) {
	for field := range input.Fields() {
		names := strings.Split(field.Tag.Get("arg"), ",")
		p := Parameter{Name: names[0], aliases: names[1:], Help: field.Tag.Get("help"), Type: "integer", field: field.Index[0]}
		if _, p.Required = field.Tag.Lookup("required"); field.Type.Kind() == reflect.String {
			p.Type = "string"
		}
		if enum := field.Tag.Get("enum"); enum != "" {
			p.synonyms = map[string]string{}
			for value := range strings.SplitSeq(enum, ",") {
				spellings := strings.Split(value, "=")
				p.Enum = append(p.Enum, spellings[0])
				for _, spelling := range spellings {
					p.synonyms[spelling] = spellings[0]
				}
			}
		}
		if least, err := strconv.Atoi(field.Tag.Get("min")); err == nil {
			p.Min = &least
		}
		if most, err := strconv.Atoi(field.Tag.Get("max")); err == nil {
			p.Max = &most
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// Schema returns the JSON Schema of the input, in the subset that every client accepts.
func (op *Operation) Schema() json.RawMessage {
	type property struct {
		Type        string   `json:"type"`
		Description string   `json:"description,omitempty"`
		Enum        []string `json:"enum,omitempty"`
		Minimum     *int     `json:"minimum,omitempty"`
		Maximum     *int     `json:"maximum,omitempty"`
	}
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range op.Parameters {
		schema.Properties[p.Name] = property{p.Type, p.Help, p.Enum, p.Min, p.Max}
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return json.RawMessage(Encode(schema))
}

func (op *Operation) names() (names []string) {
	for _, p := range op.Parameters {
		names = append(names, p.Name)
	}
	return names
}

// decode is as lenient as clients need: "3" is 3, and null is an omitted value.
func (op *Operation) decode(arguments []byte) (any, error) {
	var given map[string]any
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	if len(arguments) > 0 && decoder.Decode(&given) != nil {
		return nil, fault.New(fault.InvalidArgument, "the arguments of %s must be a JSON object", op.Name).
			Suggest("Pass an object with these keys: %s.", strings.Join(op.names(), ", "))
	}
	input := reflect.New(op.input).Elem()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(op.Parameters, func(p Parameter) bool { return p.Name == name || slices.Contains(p.aliases, name) })
		if i < 0 {
			nearest, _ := text.Nearest(name, op.names())
			return nil, fault.New(fault.InvalidArgument, "%s has no argument %q; the nearest is %q", op.Name, shown(name), nearest).
				With("field", shown(name)).With("allowed", op.names()).Suggest("Did you mean %q?", nearest)
		}
		if value := given[name]; value != nil && value != "" {
			if err := op.Parameters[i].set(input.Field(op.Parameters[i].field), value); err != nil {
				return nil, err
			}
		}
	}
	for _, p := range op.Parameters {
		if p.Required && input.Field(p.field).IsZero() {
			return nil, p.invalid("is required").Suggest("Pass %s: %s", p.Name, p.Help)
		}
	}
	return input.Interface(), nil
}

func (p *Parameter) invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidArgument, "%s %s", p.Name, fmt.Sprintf(format, args...)).With("field", p.Name)
}

func (p *Parameter) set(field reflect.Value, value any) error {
	if p.Type == "string" {
		s, err := p.asString(value)
		if err == nil && !field.IsZero() && field.String() != s {
			return p.invalid("is given twice, with different values").Suggest("Pass only %s.", p.Name)
		}
		field.SetString(s)
		return err
	}
	n, err := p.asInteger(value)
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.ValueOf(&n))
	} else {
		field.SetInt(int64(n))
	}
	return err
}

func (p *Parameter) asString(value any) (string, error) {
	s, ok := value.(string)
	switch {
	case !ok:
		return "", p.invalid("must be a string, not %s", shown(Encode(value))).Suggest("Pass %s: %s", p.Name, p.Help)
	case utf8.RuneCountInString(s) > maxStringLength:
		return "", p.invalid("is over the limit of %d characters", maxStringLength).Suggest("Pass %s: %s", p.Name, p.Help)
	case p.Enum == nil:
		return s, nil
	}
	if known, ok := p.synonyms[strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(s)))]; ok {
		return known, nil
	}
	nearest, _ := text.Nearest(s, p.Enum)
	return "", p.invalid("must be one of %s, not %q", strings.Join(p.Enum, ", "), shown(s)).
		With("allowed", p.Enum).Suggest("Did you mean %q?", nearest)
}

func (p *Parameter) asInteger(value any) (int, error) {
	least, most := math.MinInt32, math.MaxInt32
	wanted := "a whole number"
	if p.Min != nil {
		least, wanted = *p.Min, fmt.Sprintf("%s from %d", wanted, *p.Min)
	}
	if p.Max != nil {
		most, wanted = *p.Max, fmt.Sprintf("%s to %d", wanted, *p.Max)
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
	if p.Max == nil {
		number = min(number, float64(most)) // clients write a huge limit to mean none
	}
	if err != nil || number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		return 0, p.invalid("must be %s, not %s", wanted, shown(Encode(value))).Suggest("Pass %s, or leave %s out.", wanted, p.Name)
	}
	return int(number), nil
}
