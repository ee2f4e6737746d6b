package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// refusal is a forge's answer to a request that failed.
type refusal struct {
	// response is nil if there was no answer.
	response    *http.Response
	message     string
	isRateLimit bool
}

func refusalIn(err error) refusal {
	if primary, ok := errors.AsType[*github.RateLimitError](err); ok {
		return refusal{response: primary.Response, isRateLimit: true}
	}
	if secondary, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return refusal{response: secondary.Response, isRateLimit: true}
	}
	other, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return refusal{}
	}
	message := other.Message
	for _, detail := range other.Errors {
		message += ": " + strings.TrimSpace(detail.Message+" "+detail.Field+" "+strings.TrimSuffix(detail.Code, "custom"))
	}
	return refusal{response: other.Response, message: message}
}

// explain turns an error of the API into one that says what to do next.
func (c *Client) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	host := c.remote.Host
	repository := c.remote.Owner + "/" + c.remote.Name
	r := refusalIn(err)
	if r.response == nil {
		return fault.New(fault.Unavailable, "%s could not be asked: %s", host, c.quote(err.Error())).
			Suggest("Check the network, and try again.")
	}
	status := r.response.StatusCode
	switch {
	case r.isRateLimit || status == http.StatusTooManyRequests || r.response.Header.Get("Retry-After") != "":
		seconds := secondsToWait(r.response.Header)
		return fault.New(fault.RateLimited, "%s has limited the rate of requests", host).
			With("retry_after_seconds", seconds).Suggest("Try again in %d seconds.", seconds)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fault.New(fault.Unauthorized, "%s refused the token: %s", host, c.quote(r.message)).
			Suggest("Use a token that may write pull requests in %s.", repository)
	case status == http.StatusNotFound:
		return fault.New(fault.NotFound, "%s has no such repository, branch or pull request in %s", host, repository).
			Suggest("Check the remote and the target branch, and that the token may see the repository.")
	case status >= http.StatusInternalServerError:
		return fault.New(fault.Unavailable, "%s answered %s", host, r.response.Status).Suggest("Try again later.")
	}
	return fault.New(fault.Conflict, "%s refused it: %s", host, c.quote(r.message)).
		Suggest("Check that the branch is pushed, and has commits that the target lacks.")
}

// quote makes a forge's words safe to repeat.
func (c *Client) quote(message string) string {
	return text.Shorten(text.OneLine(strings.ReplaceAll(message, c.token, "[hidden]")), 400)
}

func secondsToWait(header http.Header) int {
	var seconds, reset int64
	if _, err := fmt.Sscan(header.Get("Retry-After"), &seconds); err == nil {
		return int(max(seconds, 1))
	}
	if _, err := fmt.Sscan(header.Get("X-Ratelimit-Reset"), &reset); err == nil {
		return int(max(reset-time.Now().Unix(), 1))
	}
	return 60
}
