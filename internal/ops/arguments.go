package ops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// Parameter is one field of an operation's input, as its tags describe it:
//
//	arg:"name,alias…"  help:"…"  required:""  enum:"a,b=alias=alias"  min:"0"  max:"9"
//	code:"…"    the code of its errors, if that is not INVALID_ARGUMENT
//	prose:""    the operation checks its length
//	clears:""   "" means 0, and not an omitted value
//
// A field is a pointer if an empty value differs from an omitted one.
type Parameter struct {
	Name, Help string
	// Type is the JSON Schema type, and Items that of an array's items.
	Type, Items string
	Required    bool
	Enum        []string
	Min, Max    *int

	aliases       []string
	synonyms      map[string]string // every accepted spelling of each value in Enum
	code          fault.Code
	prose, clears bool
	field         []int
}

func schemaType(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return schemaType(t.Elem())
	case t == reflect.TypeFor[jsonText]():
		return "object"
	case t == reflect.TypeFor[moment]():
		return "string"
	}
	return map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean", reflect.Slice: "array", reflect.Struct: "object"}[t.Kind()]
}

func parametersOf(input reflect.Type) (parameters []Parameter) {
	for _, field := range reflect.VisibleFields(input) {
		if field.Anonymous {
			continue
		}
		has := func(tag string) bool {
			_, found := field.Tag.Lookup(tag)
			return found
		}
		names := strings.Split(field.Tag.Get("arg"), ",")
		p := Parameter{Name: names[0], aliases: names[1:], Help: field.Tag.Get("help"), Type: schemaType(field.Type), field: field.Index,
			Required: has("required"), prose: has("prose"), clears: has("clears"), code: cmp.Or(fault.Code(field.Tag.Get("code")), fault.InvalidArgument)}
		if p.Type == "array" {
			list := field.Type
			if list.Kind() == reflect.Pointer {
				list = list.Elem()
			}
			p.Items = schemaType(list.Elem())
		}
		p.setEnum(cmp.Or(namedEnums[field.Tag.Get("enum")], field.Tag.Get("enum")))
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

// namedEnums stand for the lists that many tags need.
var namedEnums = map[string]string{
	"$status":   "todo,in_progress,in_review,blocked,done,cancelled=canceled,to_be_deleted",
	"$priority": "low,medium,high",
}

func (p *Parameter) setEnum(enum string) {
	if enum == "" {
		return
	}
	p.synonyms = map[string]string{}
	for value := range strings.SplitSeq(enum, ",") {
		spellings := strings.Split(value, "=")
		p.Enum = append(p.Enum, spellings[0])
		for _, spelling := range spellings {
			p.synonyms[bare(spelling)] = spellings[0]
		}
	}
}

// Schema returns the JSON Schema of the input, in the subset that every client accepts.
func (op *Operation) Schema() json.RawMessage {
	type property struct {
		Type        string    `json:"type"`
		Description string    `json:"description,omitempty"`
		Items       *property `json:"items,omitempty"`
		Enum        []string  `json:"enum,omitempty"`
		Minimum     *int      `json:"minimum,omitempty"`
		Maximum     *int      `json:"maximum,omitempty"`
	}
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range op.Parameters {
		described := property{p.Type, p.Help, nil, p.Enum, p.Min, p.Max}
		if p.Items != "" {
			described = property{Type: p.Type, Description: p.Help, Items: &property{Type: p.Items, Enum: p.Enum}}
		}
		if schema.Properties[p.Name] = described; p.Required {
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

func decodeJSON(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// decode is as lenient as clients need: "3" is 3, and null is an omitted value.
func (op *Operation) decode(arguments []byte) (any, error) {
	var given map[string]any
	if len(arguments) > 0 && decodeJSON(arguments, &given) != nil {
		return nil, fault.New(fault.InvalidArgument, "the arguments of %s must be a JSON object", op.Name).
			Suggest("Pass an object with these keys: %s.", strings.Join(op.names(), ", "))
	}
	input, isSet := reflect.New(op.input).Elem(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(op.Parameters, func(p Parameter) bool { return p.Name == name || slices.Contains(p.aliases, name) })
		if i < 0 {
			return nil, op.unknown(name)
		}
		p := &op.Parameters[i]
		field := input.FieldByIndex(p.field)
		if p.isOmitted(given[name], field.Type()) {
			continue
		}
		value := reflect.New(field.Type()).Elem()
		if err := p.set(value, given[name]); err != nil {
			return nil, err
		}
		if isSet[p.Name] && !reflect.DeepEqual(field.Interface(), value.Interface()) {
			return nil, p.invalid("is given twice, with different values").Suggest("Pass only %s.", p.Name)
		}
		field.Set(value)
		isSet[p.Name] = true
	}
	for _, p := range op.Parameters {
		if p.Required && !isSet[p.Name] {
			return nil, p.invalid("is required")
		}
	}
	return input.Interface(), nil
}

func (op *Operation) unknown(name string) error {
	failure := fault.New(fault.InvalidArgument, "%s has no argument %q", op.Name, shown(name)).With("field", shown(name)).With("allowed", op.names())
	nearest, _ := text.Nearest(name, op.names())
	if nearest == "" {
		return failure.Suggest("Call it without arguments.")
	}
	failure.Message += fmt.Sprintf("; the nearest is %q", nearest)
	return failure.Suggest("Did you mean %q?", nearest)
}

func (p *Parameter) isOmitted(value any, field reflect.Type) bool {
	mayBeEmpty := p.clears || field.Kind() == reflect.Pointer && p.Type != "integer" && p.Type != "boolean" && p.Enum == nil
	return value == nil || value == "" && !mayBeEmpty
}

func (p *Parameter) invalid(format string, args ...any) *fault.Error {
	failure := fault.New(p.code, "%s %s", p.Name, fmt.Sprintf(format, args...)).With("field", p.Name)
	if p.Enum != nil {
		failure = failure.With("allowed", p.Enum)
	}
	return failure.Suggest("%s", strings.TrimSpace(fmt.Sprintf("Pass %s (%s). %s", p.Name, p.Type, p.Help)))
}
