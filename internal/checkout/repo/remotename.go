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

// RemoteName returns the same name for every spelling of a remote, such as github.com/acme/shop.
func RemoteName(remote string) string {
	host, location := splitRemote(strings.TrimSpace(remote))
	host = hostPrefix.ReplaceAllString(strings.ToLower(host), "$1")
	location = strings.ReplaceAll(strings.ToLower(location), `\`, "/")
	name := strings.TrimSuffix(host+path.Clean(location), ".git")
	name = strings.TrimSuffix(name, "/")
	return azurePath.ReplaceAllString(name, "$1$2")
}

// splitRemote takes a URL, git's user@host:path, or a path, which has no host.
func splitRemote(remote string) (host, location string) {
	if match := withScheme.FindStringSubmatch(remote); match != nil {
		location, _, _ = strings.Cut(match[2], "?") // a query may hold a token
		if unescaped, err := url.PathUnescape(location); err == nil {
			location = unescaped
		}
		return match[1], location
	}
	if match := scpLike.FindStringSubmatch(remote); match != nil {
		return match[1], "/" + match[2]
	}
	return "", remote
}

// IsRelative reports whether a remote is a path from the repository that names it.
func IsRelative(remote string) bool {
	return !withScheme.MatchString(remote) && !scpLike.MatchString(remote) && !filepath.IsAbs(remote)
}
