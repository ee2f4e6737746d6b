// Package userconfig reads the user's own settings. Unlike a repository's, they may name programs and servers.
package userconfig

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// Config is the content of config.yml.
type Config struct {
	Executors  map[string]Executor `yaml:"executors"`
	MaxRunning int                 `yaml:"max_running_attempts"`
	Container  Container           `yaml:"container"`
	// Forges is by host, with its port if the remote has one.
	Forges map[string]Forge `yaml:"forges"`
	// Projects is by the path of a clone, or by remote.
	Projects map[string]Project `yaml:"projects"`
}

// Executor starts an agent. Its words may hold placeholders, such as {session}.
type Executor struct {
	Command []string `yaml:"command"`
	// Resume continues a conversation. Without it, a follow-up runs Command with the whole briefing.
	Resume []string `yaml:"resume"`
	// Args go where the command has {args}, or else at its end.
	Args     []string            `yaml:"args"`
	Env      map[string]string   `yaml:"env"`
	Variants map[string]Executor `yaml:"variants"`
}

// Container is how agents are run in one, if it has an Image.
type Container struct {
	Image string `yaml:"image"`
	CLI   string `yaml:"cli"`
	// Network is shared, isolated or none.
	Network string `yaml:"network"`
	// Env names the variables that are passed in.
	Env []string `yaml:"env"`
}

// Forge describes a server that hosts repositories.
type Forge struct {
	// Type is github or gitea.
	Type     string `yaml:"type"`
	API      string `yaml:"api_url"`
	TokenEnv string `yaml:"token_env"`
}

const maxSize = 1 << 20

// The parser quotes values, which may be secrets, and names our types.
var noise = regexp.MustCompile("yaml: (unmarshal errors:\\s*)?| `[^`]*`| in type config\\.\\w+")

var mismatch = regexp.MustCompile(`cannot unmarshal \S+ into (\S+)`)

// wanted says in a user's words what a type of ours looks like in YAML.
func wanted(complaint string) string {
	shape := map[string]string{"string": "a single value", "int": "a whole number", "[]string": "a list, as in [a, b],"}[mismatch.FindStringSubmatch(complaint)[1]]
	return cmp.Or(shape, "a mapping, with its keys indented below it,") + " is expected"
}

// A colon without a space after it makes a key of a whole line, which the parser then names.
var address = regexp.MustCompile(`(?://|=).*`)

// Read returns the defaults if there is no file. A mistake in it is an error, since running
// something other than what the user meant is worse than running nothing.
func Read(path string) (Config, error) {
	content, err := contentOf(path)
	return parse(path, content, err)
}

func contentOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || path == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	} else if len(content) > maxSize {
		return nil, errors.New("it is over 1 MB")
	}
	return text.Decode(content, nil)
}

// parse also words the error of reading the content.
func parse(path string, content []byte, err error) (c Config, _ error) {
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(content))
		decoder.KnownFields(true)
		err = decoder.Decode(&c)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		said := mismatch.ReplaceAllStringFunc(address.ReplaceAllString(noise.ReplaceAllString(err.Error(), ""), "…"), wanted)
		return c, fault.New(fault.InvalidArgument, "%s: %s", path, text.OneLine(said)).With("path", path).Suggest("Correct that file.")
	}
	return c, nil
}

// Env is a client's environment, as NAME=value.
type Env []string

// Get returns the last value of a variable, or "".
func (e Env) Get(name string) (value string) {
	for _, entry := range e {
		if key, rest, _ := strings.Cut(entry, "="); key == name || os.PathListSeparator == ';' && strings.EqualFold(key, name) {
			value = rest
		}
	}
	return value
}
