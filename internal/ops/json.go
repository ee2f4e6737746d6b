package ops

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
)

// Encode returns a record as compact JSON, with <, > and & as they are.
func Encode(record any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		panic(err) // records are plain data
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// decodeJSON keeps numbers as they were written.
func decodeJSON(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// object is a record that is too small, or too changeable, for a type of its own. Its keys are written in sorted order.
type object = map[string]any

// stamp words a time so that later ones sort later. It returns nil for none.
func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// orNull makes an empty value null in JSON.
func orNull[T comparable](value T) *T {
	var empty T
	if value == empty {
		return nil
	}
	return &value
}

// optional is a text that is left out when it is empty, or else written as null.
type optional struct {
	Text string
	// isWritten keeps the value from being zero, which omitzero would leave out.
	isWritten bool
}

func (o optional) MarshalJSON() ([]byte, error) { return []byte(Encode(orNull(o.Text))), nil }

func (o *optional) UnmarshalJSON(encoded []byte) error { return decodeJSON(encoded, &o.Text) }
