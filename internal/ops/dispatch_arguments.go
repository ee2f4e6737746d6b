package ops

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// decode makes an operation's input of a JSON object. It is as lenient as clients need: "3" is 3, and null is an omitted value.
func (op *Operation) decode(arguments []byte) (any, error) {
	var given map[string]any
	if len(arguments) > 0 {
		if err := decodeJSON(arguments, &given); err != nil {
			return nil, fault.New(fault.InvalidArgument, "the arguments of %s must be a JSON object", op.Name).
				Suggest("Pass an object with these keys: %s.", strings.Join(op.parameterNames(), ", "))
		}
	}
	input := reflect.New(op.input).Elem()
	isSet := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p := op.parameter(name)
		if p == nil {
			return nil, op.errUnknown(name)
		}
		field := input.FieldByIndex(p.field)
		if p.isOmitted(given[name], field.Type()) {
			continue
		}
		value := reflect.New(field.Type()).Elem()
		if err := p.set(value, given[name]); err != nil {
			return nil, err
		}
		if isSet[p.Name] && !reflect.DeepEqual(field.Interface(), value.Interface()) { // under its name and an alias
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

// isOmitted also takes "" for no value, as models write it, unless "" is how the field is cleared.
func (p *Parameter) isOmitted(value any, field reflect.Type) bool {
	if value != "" {
		return value == nil
	}
	hasEmptyValue := p.Type != "integer" && p.Type != "boolean" && p.Enum == nil
	isCleared := p.clears || hasEmptyValue && field.Kind() == reflect.Pointer
	return !isCleared
}

func (op *Operation) errUnknown(name string) error {
	allowed := op.parameterNames()
	failure := fault.New(fault.InvalidArgument, "%s has no argument %q", op.Name, text.Echo(name)).
		With("field", text.Echo(name)).With("allowed", allowed)
	nearest, _ := text.Nearest(name, allowed)
	if nearest == "" {
		return failure.Suggest("Call it without arguments.")
	}
	failure.Message += fmt.Sprintf("; the nearest is %q", nearest)
	return failure.Suggest("Did you mean %q?", nearest)
}

// invalid returns an error whose message starts with the parameter's name.
func (p *Parameter) invalid(format string, args ...any) *fault.Error {
	failure := fault.New(p.code, "%s %s", p.Name, fmt.Sprintf(format, args...)).With("field", p.Name)
	if p.Enum != nil {
		failure = failure.With("allowed", p.Enum)
	}
	return failure.Suggest("%s", strings.TrimSpace(fmt.Sprintf("Pass %s (%s). %s", p.Name, p.Type, p.Help)))
}
