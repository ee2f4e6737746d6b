package web

import (
	"encoding"
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"strings"

	"xfile/tasks"
)

type object = map[string]any

// schemas describes Go types as encoding/json writes them, and collects the named ones.
type schemas object

var qualifier = regexp.MustCompile(`[\w/]+\.|[\[\]]`)

// nameOf makes PageTaskRecord of ops.Page[xfile/internal/ops.TaskRecord].
func nameOf(t reflect.Type) string {
	name := qualifier.ReplaceAllString(t.Name(), "")
	if from := path.Base(t.PkgPath()); from == "markdown" || from == "tasks" {
		return strings.ToUpper(from[:1]) + from[1:] + name
	}
	return name
}

func nullable(schema object) object {
	if schema["$ref"] != nil {
		return object{"allOf": []any{schema}, "nullable": true}
	}
	schema["nullable"] = true
	return schema
}

func (all schemas) of(t reflect.Type) object {
	switch {
	case t == reflect.TypeFor[tasks.Status]():
		return object{"type": "string", "enum": tasks.Statuses()}
	case t == reflect.TypeFor[tasks.Priority]():
		return object{"type": "string", "enum": tasks.Priorities()}
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	case t.Implements(reflect.TypeFor[json.Marshaler]()): // a text that may be null
		return object{"type": "string", "nullable": true}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return nullable(all.of(t.Elem()))
	case reflect.Slice:
		return object{"type": "array", "items": all.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": all.of(t.Elem())}
	case reflect.Struct:
		return all.named(t)
	case reflect.Interface:
		return object{"nullable": true}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	}
	return object{"type": "integer"}
}

func (all schemas) named(t reflect.Type) object {
	if name := nameOf(t); all[name] == nil {
		properties := object{}
		schema := object{"type": "object", "properties": properties}
		all[name] = schema // before its fields, which may lead back to it
		if required := all.addFields(properties, t); len(required) > 0 {
			schema["required"] = required
		}
	}
	return object{"$ref": "#/components/schemas/" + nameOf(t)}
}

// addFields returns the names of those that are always written.
func (all schemas) addFields(properties object, t reflect.Type) (required []string) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && field.Type.Kind() == reflect.Pointer:
			all.addFields(properties, field.Type.Elem())
		case field.Anonymous:
			required = append(required, all.addFields(properties, field.Type)...)
		case field.IsExported() && name != "-":
			if properties[name] = all.of(field.Type); options == "" {
				required = append(required, name)
			}
		}
	}
	return required
}
