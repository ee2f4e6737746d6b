package disk

// SmallFile follows the content of a settings file at the cost of one stat a check.
// It is not safe for concurrent use.
type SmallFile struct {
	stamper  *stamper
	absolute string
	read     func() ([]byte, error)
	stamp    uint64
	// Content is empty if the file is missing or cannot be read. Err then says why.
	Content string
	Err     error
}

// SmallFile starts to follow a file of the tree.
func (t *Tree) SmallFile(file string) *SmallFile {
	return t.follow(t.Abs(file), func() ([]byte, error) { return t.ReadFile(file) })
}

// gitFile starts to follow one of git's own files of ignore rules.
func (t *Tree) gitFile(absolute string) *SmallFile {
	return t.follow(absolute, func() ([]byte, error) { return readAll(openRegular(absolute)) })
}

func (t *Tree) follow(absolute string, read func() ([]byte, error)) *SmallFile {
	f := &SmallFile{stamper: &t.stamper, absolute: absolute, read: read}
	f.Refresh()
	return f
}

// Refresh reports whether the content has changed.
func (f *SmallFile) Refresh() bool {
	stamp, _ := f.stamper.stamp(f.absolute)
	if stamp != untrustedStamp && stamp == f.stamp {
		return false
	}
	content, err := f.read()
	changed := string(content) != f.Content || (err == nil) != (f.Err == nil)
	f.stamp = stamp
	f.Content, f.Err = string(content), err
	return changed
}
