package syntax

import "strings"

// OneLine returns the node's source on one line, without comments. It stops at
// the offset end, or soon after limit bytes.
func (n Node) OneLine(end int32, limit int) string {
	if n.tree == nil {
		return ""
	}
	source := n.tree.text[:max(end, n.Start())]
	if whole := source[n.Start():]; len(whole) <= limit && !strings.ContainsAny(whole, "\n#/\t") {
		return strings.TrimSpace(whole)
	}
	var line []byte
	from := n.Start()
	for node := range n.Descendants() {
		if node.Start() >= end || len(line) > limit {
			break
		}
		if node.IsComment() && node.Start() >= from {
			line = appendFolded(line, source[from:node.Start()], limit)
			from = min(node.End(), end)
		}
	}
	return strings.TrimSpace(string(appendFolded(line, source[from:], limit)))
}

// appendFolded turns each line break into a space, or into nothing beside a bracket.
func appendFolded(line []byte, source string, limit int) []byte {
	for i := 0; i < len(source) && (len(line) <= limit || source[i]&0xc0 == 0x80); i++ {
		if source[i] != '\n' {
			line = append(line, source[i])
			continue
		}
		rest := strings.TrimLeft(source[i:], " \t\n")
		i = len(source) - len(rest) - 1
		for len(line) > 0 && (line[len(line)-1] == ' ' || line[len(line)-1] == '\t') {
			line = line[:len(line)-1]
		}
		switch {
		case len(line) == 0 || strings.IndexByte("([<", line[len(line)-1]) >= 0:
		case rest != "" && strings.IndexByte(")]>", rest[0]) >= 0:
			if line[len(line)-1] == ',' {
				line = line[:len(line)-1]
			}
		default:
			line = append(line, ' ')
		}
	}
	return line
}
