package settings

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"xfile/internal/base/text"
)

// setter checks the value of one key, and stores it.
type setter func(*yaml.Node) error

func isNull(n *yaml.Node) bool { return n.Tag == "!!null" }

func dealias(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func wrongValue(n *yaml.Node, wanted string) error {
	if n.Kind != yaml.ScalarNode {
		return fmt.Errorf("must be %s", wanted)
	}
	return fmt.Errorf("must be %s, not %q", wanted, text.Shorten(n.Value, 80))
}

func word(n *yaml.Node) string { return strings.ToLower(strings.TrimSpace(n.Value)) }

func boolean(set func(bool)) setter {
	return func(n *yaml.Node) error {
		switch word(n) {
		case "true", "yes", "on":
			set(true)
		case "false", "no", "off":
			set(false)
		default:
			return wrongValue(n, "true or false")
		}
		return nil
	}
}

func integer(least, most int, set func(int)) setter {
	return func(n *yaml.Node) error {
		value, err := strconv.Atoi(strings.TrimSuffix(word(n), ".0"))
		if err != nil || value < least || value > most {
			return wrongValue(n, fmt.Sprintf("a whole number from %d to %d", least, most))
		}
		set(value)
		return nil
	}
}

// list also takes a single string.
func list(set func([]string) error) setter {
	return func(n *yaml.Node) error {
		items := n.Content
		if n.Kind != yaml.SequenceNode {
			if n.Tag != "!!str" {
				return wrongValue(n, "a list of strings")
			}
			items = []*yaml.Node{n}
		}
		var values []string
		for _, item := range items {
			item = dealias(item)
			if item.Kind != yaml.ScalarNode {
				return wrongValue(n, "a list of strings")
			}
			if !isNull(item) {
				values = append(values, item.Value)
			}
		}
		return set(values)
	}
}
