package team

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"xfile/internal/repo"
)

var (
	withScheme = regexp.MustCompile(`^[A-Za-z][\w+.-]*://(?:.*@)?(\[[^\]]*\]|[^:/]*)(?::\d*)?(.*)$`)
	scpLike    = regexp.MustCompile(`^(?:[^/]*@)?(\[[^\]]*\]|[^:/\\]{2,}):(.*)$`)
	// Some forges serve SSH from a second host, and Azure's paths differ with it.
	hostPrefix = regexp.MustCompile(`^(?:www|ssh|altssh)\.([^.]+\.)`)
	azurePath  = regexp.MustCompile(`^(dev\.azure\.com/)(?:v3/)?([^/]+/[^/]+/)(?:_git/)?`)
)

// NameOf returns the same name for all the ways to write a remote, such as github.com/acme/shop.
func NameOf(remote string) string {
	host, rest := "", strings.TrimSpace(remote)
	if match := withScheme.FindStringSubmatch(rest); match != nil {
		host, rest = match[1], match[2]
		rest, _, _ = strings.Cut(rest, "?") // it may hold a token
		if unescaped, err := url.PathUnescape(rest); err == nil {
			rest = unescaped
		}
	} else if match := scpLike.FindStringSubmatch(rest); match != nil {
		host, rest = match[1], "/"+match[2]
	}
	name := hostPrefix.ReplaceAllString(strings.ToLower(host), "$1") + path.Clean(strings.ToLower(strings.ReplaceAll(rest, `\`, "/")))
	return azurePath.ReplaceAllString(strings.TrimSuffix(strings.TrimSuffix(name, ".git"), "/"), "$1$2")
}

type knownName struct {
	// state is that of the repository's own settings when git was asked.
	state, name string
}

// names spares each question about tasks a run of git.
var names sync.Map

// remoteName returns the name of a project's remote: origin, or else the only one.
func remoteName(project string) (string, error) {
	checkout, isClone := repo.At(project)
	if !isClone { // a bare repository, or none
		checkout = repo.Checkout{Root: project, GitDir: project, CommonDir: project}
	}
	info, err := os.Stat(filepath.Join(checkout.CommonDir, "config"))
	if _, headless := os.Stat(filepath.Join(checkout.GitDir, "HEAD")); err != nil || headless != nil {
		return "", errors.New("it is not a git repository")
	}
	state := fmt.Sprint(info.ModTime().UnixNano(), info.Size())
	if known, _ := names.Load(project); known != nil && known.(knownName).state == state {
		return known.(knownName).name, nil
	}
	remotes, err := checkout.Remotes()
	address, isChosen := remotes["origin"]
	switch {
	case err != nil:
		return "", fmt.Errorf("git cannot list its remotes (%w)", err)
	case len(remotes) == 0:
		return "", errors.New("it has no remote")
	case !isChosen && len(remotes) > 1:
		return "", errors.New("it has several remotes, and none is origin")
	case !isChosen:
		address = slices.Collect(maps.Values(remotes))[0]
	}
	if !withScheme.MatchString(address) && !scpLike.MatchString(address) && !filepath.IsAbs(address) {
		address = filepath.Join(project, address)
	}
	name := NameOf(address)
	names.Store(project, knownName{state, name})
	return name, nil
}
