package wire

// maxOutline bounds what is kept of a message that is skipped, and maxOutlineString each string in that.
const maxOutline, maxOutlineString = 1 << 20, 16 << 10

// outline takes JSON of any length, and keeps it with its long strings emptied. That is
// enough to tell which request or which buffer a message was about.
type outline struct {
	kept []byte
	// start is where the text of the open string begins in kept.
	start                          int
	inString, isEscaped, isTooLong bool
}

func (o *outline) Write(p []byte) (int, error) {
	for _, b := range p {
		switch {
		case len(o.kept) > maxOutline:
			return len(p), nil
		case o.isEscaped:
			o.isEscaped = false
		case b == '"':
			o.inString, o.isTooLong, o.start = !o.inString, false, len(o.kept)+1
		case o.inString && b == '\\':
			o.isEscaped = true
		}
		if o.inString && len(o.kept)-o.start > maxOutlineString {
			o.kept, o.isTooLong = o.kept[:o.start], true
		}
		if !o.isTooLong {
			o.kept = append(o.kept, b)
		}
	}
	return len(p), nil
}
