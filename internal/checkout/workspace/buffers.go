package workspace

import (
	"io"
	"sync"

	"xfile/analysis"
	"xfile/internal/base/text"
)

// bufferSet holds what editors have typed and not saved, so that agents can be told.
type bufferSet struct {
	mu    sync.Mutex
	texts map[bufferKey]string
}

type bufferKey struct {
	editor any
	file   string
}

// NoteUnsaved records the text of an editor's buffer that may differ from its file.
func (c *Checkout) NoteUnsaved(editor any, file, content string) {
	b := &c.buffers
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.texts == nil {
		b.texts = map[bufferKey]string{}
	}
	b.texts[bufferKey{editor, file}] = content
}

// ForgetUnsaved is for a buffer that was saved or closed.
func (c *Checkout) ForgetUnsaved(editor any, file string) {
	b := &c.buffers
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.texts, bufferKey{editor, file})
}

// HasUnsaved reports whether someone has changes to a file that are not on disk.
func (c *Checkout) HasUnsaved(file string) bool {
	var texts []string
	c.buffers.mu.Lock()
	for key, content := range c.buffers.texts {
		if key.file == file {
			texts = append(texts, content)
		}
	}
	c.buffers.mu.Unlock()
	for _, content := range texts {
		if !c.MatchesDisk(file, content) {
			return true
		}
	}
	return false
}

// MatchesDisk reports whether a buffer has the text of its file. Editors differ on
// whether the last line has an end, so that is no difference.
func (c *Checkout) MatchesDisk(file, content string) bool {
	opened, _, err := c.Tree.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	reader, err := analysis.NewTextReader(file, opened)
	if err != nil {
		return false
	}
	content = text.Clean(content)
	// Two more bytes tell a last line end from further text.
	start, err := io.ReadAll(io.LimitReader(reader, int64(len(content))+2))
	if err != nil {
		return false
	}
	saved := string(start)
	return saved == content || saved+"\n" == content || saved == content+"\n"
}
