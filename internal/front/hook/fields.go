package hook

import (
	"encoding/json"
	"math"
	"strconv"
)

// fields is a JSON object. What is missing from it, or of another type, reads as empty.
type fields map[string]any

func (f fields) text(names ...string) string {
	for _, name := range names {
		if value, _ := f[name].(string); value != "" {
			return value
		}
	}
	return ""
}

// number also takes digits in a string, which models write.
func (f fields) number(names ...string) int {
	for _, name := range names {
		value, isNumber := f[name].(float64)
		if !isNumber {
			value, _ = strconv.ParseFloat(f.text(name), 64)
		}
		if value >= 1 {
			return int(min(value, math.MaxInt32))
		}
	}
	return 0
}

// object also takes one that is written in a string.
func (f fields) object(name string) fields {
	value, isObject := f[name].(map[string]any)
	if !isObject {
		_ = json.Unmarshal([]byte(f.text(name)), &value)
	}
	return value
}

func (f fields) list(name string) []any {
	value, _ := f[name].([]any)
	return value
}
