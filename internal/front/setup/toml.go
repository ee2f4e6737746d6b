package setup

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlServers = "mcp_servers"

var errTOMLLayout = errors.New("xfile can only edit an entry that is written as the table [mcp_servers.xfile], and not in an inline table")

// statement is a table's header, or a key with its value. It runs from start up to end.
type statement struct {
	key        []string
	start, end int
	isHeader   bool
}

// ourStatements returns those of xfile's entry, from valid TOML. A header has its whole line.
func ourStatements(content string) (ours []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(content)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{isHeader: node.Kind != unstable.KeyValue, start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length)}
		for keys := node.Key(); keys.Next(); {
			s.key = append(s.key, string(keys.Node().Data))
			if s.isHeader {
				s.start, s.end = wholeLines(content, int(keys.Node().Raw.Offset), int(keys.Node().Raw.Offset))
			}
		}
		if s.isHeader {
			table = s.key
		} else {
			s.key = slices.Concat(table, s.key)
		}
		if len(s.key) >= 2 && s.key[0] == tomlServers && s.key[1] == name {
			ours = append(ours, s)
		}
	}
	return ours
}

func wholeLines(content string, from, to int) (start, end int) {
	rest, _, _ := strings.Cut(content[to:], "\n")
	return strings.LastIndexByte(content[:from], '\n') + 1, min(to+len(rest)+1, len(content))
}

// splitTOML returns xfile's entry, which is nil if there is none, and all the rest.
func splitTOML(content string) (entry, rest map[string]any, err error) {
	rest = map[string]any{}
	if err := toml.Unmarshal([]byte(content), &rest); err != nil {
		place := ""
		if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decoding.Position()
			place = fmt.Sprintf("line %d: ", line)
		}
		return nil, nil, fmt.Errorf("this is not valid TOML: %s%s", place, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if servers, ok := rest[tomlServers].(map[string]any); ok {
		entry, _ = servers[name].(map[string]any)
		delete(servers, name)
		if len(servers) == 0 {
			delete(rest, tomlServers)
		}
	}
	return entry, rest, nil
}

// tomlEdit accepts an edit only if the file then has the wanted entry, and otherwise means what it did.
func tomlEdit(command any, edit func(content string, entry map[string]any) string) func(string) (string, error) {
	return func(content string) (string, error) {
		entry, rest, err := splitTOML(content)
		if err != nil {
			return "", err
		}
		edited := edit(content, entry)
		if entry, after, err := splitTOML(edited); err != nil || entry["command"] != command || !reflect.DeepEqual(rest, after) {
			return "", errTOMLLayout
		}
		return edited, nil
	}
}

// tomlServer is Codex's entry. JSON's strings and lists are TOML too.
func tomlServer(file string, line []string) part {
	add := func(content string, entry map[string]any) string {
		if entry == nil {
			if content != "" {
				content = strings.TrimSuffix(content, "\n") + "\n\n"
			}
			content += "[" + tomlServers + "." + name + "]\n"
		}
		var earlier []string
		listed, _ := entry["args"].([]any)
		for _, argument := range listed {
			earlier = append(earlier, fmt.Sprint(argument))
		}
		if arguments := serverArguments(line[1:], earlier); !slices.Equal(arguments, earlier) {
			content = setTOML(content, "args", encode(arguments, ""))
		}
		if entry["command"] != line[0] {
			content = setTOML(content, "command", encode(line[0], ""))
		}
		return content
	}
	remove := func(content string, _ map[string]any) string {
		for _, s := range slices.Backward(ourStatements(content)) {
			if !s.isHeader {
				s.start, s.end = wholeLines(content, s.start, s.end)
			} else if strings.HasSuffix(content[:s.start], "\n\n") {
				s.start--
			}
			content = content[:s.start] + content[s.end:]
		}
		return content
	}
	return part{file, tomlEdit(line[0], add), tomlEdit(nil, remove)}
}

// setTOML replaces a key of the entry, or puts it first.
func setTOML(content, key, value string) string {
	ours := ourStatements(content)
	if i := slices.IndexFunc(ours, func(s statement) bool { return len(s.key) == 3 && s.key[2] == key && !s.isHeader }); i >= 0 {
		written, _, _ := strings.Cut(content[ours[i].start:], "=")
		return content[:ours[i].start] + written + "= " + value + content[ours[i].end:]
	}
	if i := slices.IndexFunc(ours, func(s statement) bool { return len(s.key) == 2 && s.isHeader }); i >= 0 {
		return strings.TrimSuffix(content[:ours[i].end], "\n") + "\n" + key + " = " + value + "\n" + content[ours[i].end:]
	}
	return content
}
