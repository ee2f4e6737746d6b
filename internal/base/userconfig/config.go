// Package userconfig reads the user's own settings. Unlike a repository's, they may name programs and servers.
package userconfig

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"go.yaml.in/yaml/v3"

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

// Read returns the defaults if there is no file. A mistake in it is an error, since running
// something other than what the user meant is worse than running nothing.
func Read(path string) (Config, error) {
	content, err := contentOf(path)
	if err != nil {
		return Config{}, faultIn(path, err)
	}
	return parse(path, content)
}

// contentOf returns nothing for a file that is missing.
func contentOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxSize {
		return nil, errors.New("it is over 1 MB")
	}
	return text.Decode(content, nil)
}

// parse refuses unknown keys.
func parse(path string, content []byte) (Config, error) {
	var config Config
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	err := decoder.Decode(&config)
	if err != nil && !errors.Is(err, io.EOF) { // an empty file is no mistake
		return config, faultIn(path, err)
	}
	return config, nil
}
