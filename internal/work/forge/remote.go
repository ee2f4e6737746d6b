// Package forge opens and follows pull requests on GitHub, GitHub Enterprise and Gitea.
package forge

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"regexp"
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
	r, path := Remote{Scheme: "https"}, ""
	if parsed, err := url.Parse(remote); err == nil && parsed.Host != "" {
		if r.Host, path = parsed.Hostname(), parsed.Path; strings.HasPrefix(parsed.Scheme, "http") {
			r.Scheme, r.Host = parsed.Scheme, strings.TrimSuffix(parsed.Host, ":443")
		}
	} else if match := scpLike.FindStringSubmatch(remote); match != nil {
		r.Host, path = match[1], match[2]
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	if r.Host = strings.ToLower(r.Host); r.Host == "ssh.github.com" || r.Host == "www.github.com" {
		r.Host = "github.com"
	}
	if len(parts) < 2 || r.Host == "" {
		return r, false
	}
	r.Prefix, r.Owner, r.Name = strings.Join(append([]string{""}, parts[:len(parts)-2]...), "/"), parts[len(parts)-2], parts[len(parts)-1]
	return r, true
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
	names := func(variable string) bool {
		value := env.Get(variable)
		if _, rest, found := strings.Cut(value, "://"); found {
			value = rest
		}
		host, _, _ := strings.Cut(value, "/")
		return strings.EqualFold(host, r.Host)
	}
	a, known := access{api: r.Scheme + "://" + r.Host + r.Prefix + "/api/v3/"}, true
	switch {
	case r.Host == "github.com" || strings.HasSuffix(r.Host, ".ghe.com") && (own != userconfig.Forge{} || names("GH_HOST")):
		a = access{api: "https://api." + r.Host + "/", variables: []string{"GH_TOKEN", "GITHUB_TOKEN"}}
	case strings.HasSuffix(r.Host, ".ghe.com"):
		a = access{api: "https://api." + r.Host + "/"}
	case strings.EqualFold(own.Type, "gitea") || names("GITEA_HOST"):
		a = access{api: r.Scheme + "://" + r.Host + r.Prefix + "/api/v1/", isGitea: true, variables: []string{"GITEA_TOKEN"}}
	case strings.EqualFold(own.Type, "github") || names("GH_HOST"):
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
	command.Env = append(env[:len(env):len(env)], "GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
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
