package ops

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/fault"
)

// Parameter is one field of an operation's input, as its tags describe it:
//
//	arg:"name,alias…"          its names
//	help:"…"                   its description
//	required:""
//	enum:"a,b=alias=alias"     its values, or a key of namedEnums
//	min:"0" max:"9"            the bounds of a number
//	code:"…"                   the code of its errors, if that is not INVALID_ARGUMENT
//	prose:""                   the operation checks its length
//	clears:""                  "" means 0, and not an omitted value
//
// A field is a pointer if an empty value differs from an omitted one.
type Parameter struct {
	Name, Help string
	// Type is the JSON Schema type, and Items that of an array's items.
	Type, Items string
	Required    bool
	Enum        []string
	Min, Max    *int

	aliases []string
	// synonyms has every accepted spelling of each value in Enum.
	synonyms      map[string]string
	code          fault.Code
	prose, clears bool
	// field is its index in the input.
	field []int
}

// namedEnums stand for the lists that many tags need.
var namedEnums = map[string]string{
	"$status":   "todo,in_progress,in_review,blocked,done,cancelled=canceled,to_be_deleted",
	"$priority": "low,medium,high",
	"$order":    "created_at,updated_at,title,priority",
	"$entity":   "file,other",
}

// parametersOf takes the fields of embedded structs as the input's own.
func parametersOf(input reflect.Type) (parameters []Parameter) {
	for _, field := range reflect.VisibleFields(input) {
		if !field.Anonymous {
			parameters = append(parameters, parameterOf(field))
		}
	}
	return parameters
}

func parameterOf(field reflect.StructField) Parameter {
	names := strings.Split(field.Tag.Get("arg"), ",")
	p := Parameter{
		Name:     names[0],
		Help:     field.Tag.Get("help"),
		Required: hasTag(field, "required"),
		Min:      numberTag(field, "min"),
		Max:      numberTag(field, "max"),
		aliases:  names[1:],
		code:     cmp.Or(fault.Code(field.Tag.Get("code")), fault.InvalidArgument),
		prose:    hasTag(field, "prose"),
		clears:   hasTag(field, "clears"),
		field:    field.Index,
	}
	valueType := field.Type
	if valueType.Kind() == reflect.Pointer {
		valueType = valueType.Elem()
	}
	p.Type = schemaType(valueType)
	if p.Type == "array" {
		p.Items = schemaType(valueType.Elem())
	}
	if enum := field.Tag.Get("enum"); enum != "" {
		p.setEnum(cmp.Or(namedEnums[enum], enum))
	}
	return p
}

func hasTag(field reflect.StructField, tag string) bool {
	_, found := field.Tag.Lookup(tag)
	return found
}

func numberTag(field reflect.StructField, tag string) *int {
	number, err := strconv.Atoi(field.Tag.Get(tag))
	if err != nil {
		return nil
	}
	return &number
}

var schemaTypes = map[reflect.Kind]string{
	reflect.String: "string",
	reflect.Int:    "integer",
	reflect.Bool:   "boolean",
	reflect.Slice:  "array",
	reflect.Struct: "object",
}

func schemaType(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[jsonText]():
		return "object"
	case reflect.TypeFor[timestamp]():
		return "string"
	}
	return schemaTypes[t.Kind()]
}

func (p *Parameter) setEnum(enum string) {
	p.synonyms = map[string]string{}
	for value := range strings.SplitSeq(enum, ",") {
		spellings := strings.Split(value, "=")
		p.Enum = append(p.Enum, spellings[0])
		for _, spelling := range spellings {
			p.synonyms[normalized(spelling)] = spellings[0]
		}
	}
}

// parameter takes a name or an alias. It returns nil for an unknown one.
func (op *Operation) parameter(name string) *Parameter {
	for i := range op.Parameters {
		p := &op.Parameters[i]
		if p.Name == name || slices.Contains(p.aliases, name) {
			return p
		}
	}
	return nil
}

func (op *Operation) parameterNames() (names []string) {
	for _, p := range op.Parameters {
		names = append(names, p.Name)
	}
	return names
}

// property is the JSON Schema of one value.
type property struct {
	Type        string    `json:"type"`
	Description string    `json:"description,omitempty"`
	Items       *property `json:"items,omitempty"`
	Enum        []string  `json:"enum,omitempty"`
	Minimum     *int      `json:"minimum,omitempty"`
	Maximum     *int      `json:"maximum,omitempty"`
}

func (p *Parameter) property() property {
	if p.Items != "" {
		return property{Type: p.Type, Description: p.Help, Items: &property{Type: p.Items, Enum: p.Enum}}
	}
	return property{Type: p.Type, Description: p.Help, Enum: p.Enum, Minimum: p.Min, Maximum: p.Max}
}

// Schema returns the JSON Schema of the input, in the subset that every client accepts.
func (op *Operation) Schema() json.RawMessage {
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range op.Parameters {
		schema.Properties[p.Name] = p.property()
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return json.RawMessage(Encode(schema))
}
