package userconfig

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Env is a client's environment, as NAME=value.
type Env []string

// Get returns the last value of a variable, or "".
func (e Env) Get(name string) string {
	ignoresCase := runtime.GOOS == "windows"
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || ignoresCase && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// LookPath finds a program as the client's own shell would. The shared process has another PATH.
func (e Env) LookPath(program string) (string, error) {
	if filepath.Base(program) != program {
		return exec.LookPath(program)
	}
	for _, folder := range filepath.SplitList(e.Get("PATH")) {
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(folder) {
			return found, nil
		}
	}
	return "", exec.ErrNotFound
}

var (
	secretName  = regexp.MustCompile(`(?i)TOKEN|SECRET|PASSWORD|API_KEY`)
	credentials = regexp.MustCompile(`(\b[a-z][a-z0-9+]*://)[^/\s"']*:[^/\s"']*@|(\bhttps?://)[^/\s"']+@`)
)

// Redactor returns a function that hides, in any text, the environment's secrets and the credentials in URLs.
func (e Env) Redactor() func(string) string {
	const shortest = 8 // hiding a shorter value everywhere would garble ordinary words
	var pairs []string
	for _, entry := range e {
		name, value, _ := strings.Cut(entry, "=")
		if secretName.MatchString(name) && len(value) >= shortest {
			pairs = append(pairs, value, "[hidden]")
		}
	}
	for _, password := range passwordsIn(e.Get(DatabaseVariable)) {
		if len(password) >= shortest {
			pairs = append(pairs, password, "[hidden]")
		} else if password != "" {
			pairs = append(pairs, "password="+password, "password=[hidden]")
		}
	}
	secrets := strings.NewReplacer(pairs...)
	return func(s string) string {
		s = secrets.Replace(s)
		if strings.Contains(s, "@") {
			return credentials.ReplaceAllString(s, "$1$2")
		}
		return s
	}
}
