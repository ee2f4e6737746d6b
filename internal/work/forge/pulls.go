package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
)

// Pull is a pull request.
type Pull struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// Status is open, merged, closed or unknown.
	Status      string    `json:"status"`
	MergedAt    time.Time `json:"merged_at,omitzero"`
	MergeCommit string    `json:"merge_commit_sha,omitempty"`
	Target      string    `json:"target_branch_name"`
	// Head is the commit that it offers.
	Head string `json:"head_commit,omitempty"`
}

// reply has the fields that GitHub and Gitea share. The library's own type does not fit all of Gitea's.
type reply struct {
	Number      int
	URL         string `json:"html_url"`
	State       string
	Merged      bool
	MergedAt    time.Time `json:"merged_at"`
	MergeCommit string    `json:"merge_commit_sha"`
	Base        struct{ Ref string }
	Head        struct {
		Ref, Label, SHA string
	}
}

func (r reply) pull() *Pull {
	p := &Pull{Number: r.Number, URL: r.URL, Status: r.State, Target: r.Base.Ref, Head: r.Head.SHA}
	if r.Merged || !r.MergedAt.IsZero() {
		p.Status, p.MergedAt, p.MergeCommit = "merged", r.MergedAt.UTC(), r.MergeCommit
	} else if r.State != "open" && r.State != "closed" {
		p.Status = "unknown"
	}
	return p
}

// Client speaks for one repository.
type Client struct {
	remote  Remote
	api     *github.Client
	isGitea bool
	token   string
}

// Open finds the forge of a remote, and its token.
func Open(ctx context.Context, remoteURL string, forges map[string]userconfig.Forge, env userconfig.Env) (*Client, error) {
	remote, ok := ParseRemote(remoteURL)
	if !ok {
		return nil, fault.New(fault.InvalidArgument, "the remote %s is not on a forge", env.Redactor()(remoteURL)).
			Suggest("Merge directly, or point the remote at GitHub or Gitea.")
	}
	a, known := accessTo(remote, forges, env)
	token := a.token(ctx, remote.Host, env)
	if token == "" {
		return nil, noToken(remote, a, known)
	}
	web := &http.Client{Timeout: 30 * time.Second, CheckRedirect: stayOnHost}
	api, err := github.NewClient(
		github.WithHTTPClient(web), github.WithAuthToken(token), github.WithURLs(&a.api, nil), github.WithUserAgent("xfile"))
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the API of %s cannot be used: %v", remote.Host, err).
			Suggest("Correct its api_url in your config.yml.")
	}
	return &Client{remote: remote, api: api, isGitea: a.isGitea, token: token}, nil
}

// stayOnHost refuses a redirect that would take the token elsewhere.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	first := earlier[0].URL
	if next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects to %s, which is not given the token", next.URL.Host)
	}
	return nil
}

func (c *Client) call(ctx context.Context, method, rest string, body, into any) (*github.Response, error) {
	path := "repos/" + url.PathEscape(c.remote.Owner) + "/" + url.PathEscape(c.remote.Name) + "/pulls" + rest
	request, err := c.api.NewRequest(ctx, method, path, body, github.WithVersion("2022-11-28"))
	if err != nil {
		return nil, err
	}
	return c.api.Do(request, into)
}

// CheckAccess finds out, without changing anything, whether the token can see the repository's pull requests.
func (c *Client) CheckAccess(ctx context.Context) error {
	if _, err := c.call(ctx, http.MethodGet, "?per_page=1&limit=1", nil, nil); err != nil {
		return c.explain(err)
	}
	return nil
}

// Proposal is what a new pull request has.
type Proposal struct {
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
	Head  string `json:"head"`
	Base  string `json:"base"`
	Draft bool   `json:"draft,omitempty"`
}

// Create opens a pull request, or returns the one that the branch has open already.
func (c *Client) Create(ctx context.Context, p Proposal) (*Pull, error) {
	if c.isGitea && p.Draft {
		p.Title, p.Draft = "WIP: "+p.Title, false
	}
	var created reply
	response, err := c.call(ctx, http.MethodPost, "", p, &created)
	if err == nil {
		return created.pull(), nil
	}
	// Gitea says so with a status, and GitHub only in words.
	if response != nil && (response.StatusCode == http.StatusConflict || strings.Contains(err.Error(), "A pull request already exists")) {
		existing, err := c.Find(ctx, p.Head)
		if err != nil || existing != nil {
			return existing, err
		}
	}
	return nil, c.explain(err)
}

// Get returns a pull request as it is now.
func (c *Client) Get(ctx context.Context, number int) (*Pull, error) {
	var found reply
	if _, err := c.call(ctx, http.MethodGet, fmt.Sprintf("/%d", number), nil, &found); err != nil {
		return nil, c.explain(err)
	}
	return c.withMergedHead(ctx, found.pull())
}

// withMergedHead corrects Gitea, which names the branch's latest commit as the head, even one pushed after the merge.
func (c *Client) withMergedHead(ctx context.Context, p *Pull) (*Pull, error) {
	if !c.isGitea || p == nil || p.Status != "merged" {
		return p, nil
	}
	var newestFirst []struct{ SHA string }
	rest := fmt.Sprintf("/%d/commits?limit=1&verification=false&files=false", p.Number)
	response, err := c.call(ctx, http.MethodGet, rest, nil, &newestFirst)
	isMissing := response != nil && response.StatusCode == http.StatusNotFound
	if err != nil && !isMissing {
		return nil, c.explain(err)
	}
	if len(newestFirst) > 0 {
		p.Head = newestFirst[0].SHA
	}
	return p, nil
}

const maxPages = 40

// Find returns a branch's open pull request, or else its latest, or nil.
func (c *Client) Find(ctx context.Context, branch string) (latest *Pull, err error) {
	query := url.Values{"state": {"all"}, "head": {c.remote.Owner + ":" + branch}, "per_page": {"50"}, "limit": {"50"}}
	for page := 1; page != 0 && page <= maxPages; {
		query.Set("page", fmt.Sprint(page))
		var listed []reply
		response, err := c.call(ctx, http.MethodGet, "?"+query.Encode(), nil, &listed)
		if err != nil {
			return nil, c.explain(err)
		}
		for _, r := range listed { // Gitea lists all branches', and keeps only the label of a deleted one
			if r.Head.Ref != branch && r.Head.Label != branch {
				continue
			}
			if r.State == "open" {
				return r.pull(), nil
			}
			if latest == nil || r.Number > latest.Number {
				latest = r.pull()
			}
		}
		page = response.NextPage
	}
	return c.withMergedHead(ctx, latest)
}
