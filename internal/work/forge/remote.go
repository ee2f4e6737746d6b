// Package forge opens and follows pull requests on GitHub, GitHub Enterprise and Gitea.
package forge

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
)

// Remote is a repository on a forge.
type Remote struct {
	// Scheme is https unless the remote itself is http. Host has a port only if that is the web's.
	Scheme, Host string
	// Prefix is the path under which the forge is served, if any.
	Prefix, Owner, Name string
}

var scpLike = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):([^/].*|/[^/].*)$`)

// ParseRemote reads a URL, or the form user@host:owner/repo.
func ParseRemote(remote string) (Remote, bool) {
	scheme, host, path := splitRemote(remote)
	host = strings.ToLower(host)
	if host == "ssh.github.com" || host == "www.github.com" {
		host = "github.com"
	}
	r := Remote{Scheme: scheme, Host: host}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	if len(parts) < 2 || host == "" {
		return r, false
	}
	ownerAt := len(parts) - 2
	for _, part := range parts[:ownerAt] {
		r.Prefix += "/" + part
	}
	r.Owner, r.Name = parts[ownerAt], parts[ownerAt+1]
	return r, true
}

// splitRemote returns the scheme and the host of the forge's web site. The port of an SSH remote says nothing of that.
func splitRemote(remote string) (scheme, host, path string) {
	parsed, err := url.Parse(remote)
	if err == nil && parsed.Host != "" {
		if strings.HasPrefix(parsed.Scheme, "http") {
			return parsed.Scheme, strings.TrimSuffix(parsed.Host, ":443"), parsed.Path
		}
		return "https", parsed.Hostname(), parsed.Path
	}
	if match := scpLike.FindStringSubmatch(remote); match != nil {
		return "https", match[1], match[2]
	}
	return "https", "", ""
}

// access is where a forge's API is, and the variables that may hold its token.
type access struct {
	api       string
	isGitea   bool
	variables []string
}

// accessTo never guesses what a host is: a repository chooses its own remote, and must not
// be able to have a token sent there.
func accessTo(r Remote, forges map[string]userconfig.Forge, env userconfig.Env) (access, bool) {
	var own userconfig.Forge
	for host, forge := range forges {
		if strings.EqualFold(host, r.Host) {
			own = forge
		}
	}
	isGitHubHost := hostIn(env.Get("GH_HOST"), r.Host)
	isEnterpriseCloud := strings.HasSuffix(r.Host, ".ghe.com")
	isConfigured := own != userconfig.Forge{}
	site := r.Scheme + "://" + r.Host + r.Prefix
	a, known := access{api: site + "/api/v3/"}, true
	switch {
	case r.Host == "github.com", isEnterpriseCloud && (isConfigured || isGitHubHost):
		a = access{api: "https://api." + r.Host + "/", variables: []string{"GH_TOKEN", "GITHUB_TOKEN"}}
	case isEnterpriseCloud: // anyone can have such a host, so it gets only a token that gh has for it
		a = access{api: "https://api." + r.Host + "/"}
	case strings.EqualFold(own.Type, "gitea") || hostIn(env.Get("GITEA_HOST"), r.Host):
		a = access{api: site + "/api/v1/", isGitea: true, variables: []string{"GITEA_TOKEN"}}
	case strings.EqualFold(own.Type, "github") || isGitHubHost:
		a.variables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	default:
		known = false
	}
	if own.TokenEnv != "" {
		a.variables = []string{own.TokenEnv}
	}
	a.api = strings.TrimSuffix(cmp.Or(own.API, a.api), "/") + "/"
	return a, known
}

// hostIn reports whether a variable's value, which is a host or a URL, names a host.
func hostIn(value, host string) bool {
	if _, rest, found := strings.Cut(value, "://"); found {
		value = rest
	}
	named, _, _ := strings.Cut(value, "/")
	return strings.EqualFold(named, host)
}

func (a access) token(ctx context.Context, host string, env userconfig.Env) string {
	for _, variable := range a.variables {
		if token := strings.TrimSpace(env.Get(variable)); token != "" {
			return token
		}
	}
	gh, err := env.LookPath("gh")
	if err != nil || a.isGitea {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, gh, "auth", "token", "--hostname="+host)
	// With these set, gh would hand them out for any host.
	command.Env = append(slices.Clip(env), "GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
	out, _ := command.Output() // it has none if it fails
	return strings.TrimSpace(string(out))
}

func noToken(r Remote, a access, known bool) error {
	failure := fault.New(fault.Unauthorized, "there is no token for %s", r.Host).With("host", r.Host)
	if !known || len(a.variables) == 0 {
		return failure.Suggest("Say what that host is: set GH_HOST=%s with its token in GH_ENTERPRISE_TOKEN (GH_TOKEN on ghe.com), "+
			"or GITEA_HOST=%[1]s with GITEA_TOKEN, or list it under forges in your config.yml.", r.Host)
	}
	return failure.Suggest("Set %s where xfile is started.", strings.Join(a.variables, " or "))
}
