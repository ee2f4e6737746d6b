package home

import (
	"encoding/json"
	"os"

	"xfile/internal/base/atomicfile"
)

// ReadJSON reads one of xfile's own files, and reports whether it was there and whole.
func ReadJSON(path string, into any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, into) == nil
}

// WriteJSON replaces one of xfile's own files, so that another process never reads a part of it.
// The file has a name that starts with a dot until it is whole.
func WriteJSON(path string, value any) error {
	return atomicfile.Write(path, func(draft *os.File) error { return json.NewEncoder(draft).Encode(value) })
}
