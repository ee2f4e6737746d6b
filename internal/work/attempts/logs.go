package attempts

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"
	"unicode/utf8"

	"xfile/internal/work/runner"
)

const (
	// maxLogPart is the most bytes in a LogPart.
	maxLogPart = 256 << 10
	// followInterval is how often a growing log is read on.
	followInterval = 100 * time.Millisecond
)

// runsOf returns the agent's or the dev script's, oldest first.
func (a *Attempt) runsOf(devScript bool) (runs []runner.Run) {
	for _, run := range a.Runs {
		if run.IsDevScript == devScript {
			runs = append(runs, a.Files(run))
		}
	}
	return runs
}

// CopyLogs writes the logs of all the agent's runs, or of the dev script's. With follow it goes on until they end.
func (a *Attempt) CopyLogs(ctx context.Context, to io.Writer, devScript, follow bool) error {
	for _, run := range a.runsOf(devScript) {
		if err := copyLog(ctx, to, run, follow); err != nil {
			return err
		}
	}
	return nil
}

func copyLog(ctx context.Context, to io.Writer, run runner.Run, follow bool) error {
	file, err := os.Open(run.Log())
	if err != nil {
		return nil // a run that never started has none
	}
	defer func() { _ = file.Close() }()
	for {
		mayGrow := follow && run.IsRunning() // before the copy, which then has all if this is false
		if _, err := io.Copy(to, file); err != nil {
			return err
		}
		if !mayGrow || ctx.Err() != nil {
			return ctx.Err()
		}
		time.Sleep(followInterval)
	}
}

// LogPart is a stretch of the logs of an attempt's runs, taken as one.
type LogPart struct {
	Text string `json:"text"`
	// Offset is where the text starts, Next where to go on, and Size where the log ends for now.
	Offset  int  `json:"offset"`
	Next    int  `json:"next_offset"`
	Size    int  `json:"size"`
	Running bool `json:"running"`
}

// ReadLog returns a part of the agent's log, or of the dev script's: from an offset in bytes or, without one, its last lines.
func (a *Attempt) ReadLog(devScript bool, offset *int) (part LogPart, err error) {
	var logs []*io.SectionReader
	for _, run := range a.runsOf(devScript) {
		part.Running = run.IsRunning() // before the size, which is then final if this is false
		file, err := os.Open(run.Log())
		if err != nil {
			continue
		}
		defer func() { _ = file.Close() }()
		size, _ := file.Seek(0, io.SeekEnd)
		logs = append(logs, io.NewSectionReader(file, 0, size))
		part.Size += int(size)
	}
	part.Offset = max(0, part.Size-maxLogPart)
	if offset != nil {
		part.Offset = min(*offset, part.Size)
	}
	content, err := readAcross(logs, int64(part.Offset), maxLogPart)
	if err != nil {
		return LogPart{}, err
	}
	if offset == nil && part.Offset > 0 {
		skipped := startOfSecondLine(content)
		content = content[skipped:]
		part.Offset += skipped
	}
	if part.Running || part.Offset+len(content) < part.Size {
		content = wholeRunes(content)
	}
	part.Text = string(content)
	part.Next = part.Offset + len(content)
	return part, nil
}

// readAcross reads from some files as if they were one.
func readAcross(files []*io.SectionReader, offset, most int64) ([]byte, error) {
	var rest []io.Reader
	for _, file := range files {
		if offset < file.Size() {
			rest = append(rest, io.NewSectionReader(file, offset, file.Size()-offset))
		}
		offset = max(0, offset-file.Size())
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(rest...), most))
}

// startOfSecondLine returns 0 if there is only one line.
func startOfSecondLine(content []byte) int {
	start := bytes.IndexByte(content, '\n') + 1
	if start == len(content) {
		return 0
	}
	return start
}

// wholeRunes leaves out a last character whose other bytes are still to come.
func wholeRunes(content []byte) []byte {
	for start := len(content) - 1; start >= max(0, len(content)-utf8.UTFMax); start-- {
		if utf8.RuneStart(content[start]) && !utf8.FullRune(content[start:]) {
			return content[:start]
		}
	}
	return content
}
