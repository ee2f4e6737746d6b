// Package logs records what context was given and which warnings it met, as JSON Lines on
// this machine. It holds names and numbers, and no source text.
package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"
)

// The kinds of Injection.
const (
	Read = "read"
	Edit = "edit"
)

// Entry is what the lines of both logs start with.
type Entry struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	File    string    `json:"file"`
}

// Injection is one read, or one edit that was checked.
type Injection struct {
	Entry
	Kind string `json:"kind"`
	// Via is mcp, hook or command.
	Via   string `json:"via"`
	Agent string `json:"agent,omitempty"`
	// LastLine may lie past the end of the file, where a client does not say how many lines it gave.
	FirstLine int      `json:"first_line,omitempty"`
	LastLine  int      `json:"last_line,omitempty"`
	Targets   []Target `json:"targets,omitempty"`
	// Repeats counts the signatures that the agent had already, and Breaks the uses that an edit broke.
	Repeats      int     `json:"repeats,omitempty"`
	Breaks       int     `json:"breaks,omitempty"`
	Tokens       int     `json:"tokens"`
	Milliseconds float64 `json:"latency_ms"`
	// CacheHit is set if no file was parsed meanwhile, and Late if the caller had stopped waiting.
	CacheHit bool `json:"cache_hit"`
	Late     bool `json:"late,omitempty"`
}

// Target is a declaration whose signature was given.
type Target struct {
	Symbol string `json:"symbol"`
	Line   int    `json:"line"`
	// CacheAge is for how long its file has had the content that was parsed.
	CacheAge int `json:"cache_age_seconds"`
}

// Warning is a place that the graph cannot follow, or a use that an edit broke.
type Warning struct {
	Entry
	Line int    `json:"line"`
	Kind string `json:"kind"`
}

// Log is a File of JSON Lines.
type Log[Line any] struct{ File }

const maxLogSize = 8 << 20

// Injections returns the context log of a data folder.
func Injections(data string) Log[Injection] {
	return Log[Injection]{fileIn(data, "context.jsonl", maxLogSize)}
}

// Warnings returns its warning log.
func Warnings(data string) Log[Warning] {
	return Log[Warning]{fileIn(data, "warnings.jsonl", maxLogSize)}
}

// Add appends lines in one write. An answer is worth more than its record, so it does not fail.
func (l Log[Line]) Add(lines ...Line) {
	var encoded bytes.Buffer
	for _, line := range lines {
		_ = json.NewEncoder(&encoded).Encode(line)
	}
	if len(lines) > 0 {
		_, _ = l.Write(encoded.Bytes())
	}
}

// Lines returns those that are wanted, oldest first. It skips any that are damaged.
func (l Log[Line]) Lines(wanted func(Line) bool) ([]Line, error) {
	if l.path == "" {
		return nil, nil
	}
	var lines []Line
	for _, path := range []string{l.path + ".1", l.path} {
		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for encoded := range bytes.Lines(content) {
			encoded = bytes.TrimPrefix(encoded, []byte("\ufeff")) // an editor may have saved the log
			var line Line
			if json.Unmarshal(encoded, &line) == nil && wanted(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines, nil
}
