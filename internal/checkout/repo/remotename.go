package repo

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	withScheme = regexp.MustCompile(`^[A-Za-z][\w+.-]*://(?:.*@)?(\[[^\]]*\]|[^:/]*)(?::\d*)?(.*)$`)
	scpLike    = regexp.MustCompile(`^(?:[^/]*@)?(\[[^\]]*\]|[^:/\\]{2,}):(.*)$`)
	// Some forges serve SSH from a second host, and Azure's paths differ with it.
	hostPrefix = regexp.MustCompile(`^(?:www|ssh|altssh)\.([^.]+\.)`)
	azurePath  = regexp.MustCompile(`^(dev\.azure\.com/)(?:v3/)?([^/]+/[^/]+/)(?:_git/)?`)
)

// RemoteName returns the same name for all the ways to write a remote, such as github.com/acme/shop.
func RemoteName(remote string) string {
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

// IsRelative reports whether a remote is a path from the repository that names it.
func IsRelative(remote string) bool {
	return !withScheme.MatchString(remote) && !scpLike.MatchString(remote) && !filepath.IsAbs(remote)
}
