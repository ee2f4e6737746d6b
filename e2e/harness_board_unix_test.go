//go:build unix

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// board is a running `xfile board`.
type board struct {
	*sandbox
	link, origin, token string
	stop                func()
}

func (s *sandbox) board(flags ...string) *board {
	s.t.Helper()
	s.mayStartProcess()
	command := s.command(context.Background(), "xfile", append([]string{"board", "--no-open", "--port", "0"}, flags...)...)
	command.Stderr = s.t.Output()
	output, err := command.StdoutPipe()
	must(s.t, err)
	must(s.t, command.Start())
	b := &board{sandbox: s, stop: sync.OnceFunc(func() {
		must(s.t, command.Process.Signal(os.Interrupt))
		must(s.t, command.Wait())
	})}
	s.t.Cleanup(b.stop)
	line, _ := bufio.NewReader(output).ReadString('\n')
	parts := regexp.MustCompile(`^(http://127\.0\.0\.1:\d+)/\?token=(\S{16,})`).FindStringSubmatch(line)
	if parts == nil {
		s.t.Fatalf("xfile board printed %q", line)
	}
	b.link, b.origin, b.token = parts[0], parts[1], parts[2]
	return b
}

// request has the token. Each header is "Name: value", and takes one away if the value is empty.
func (b *board) request(method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.origin+path, body)
	must(b.t, err)
	for _, header := range append([]string{"Authorization: Bearer " + b.token, "Content-Type: application/json"}, headers...) {
		switch name, value, _ := strings.Cut(header, ": "); {
		case name == "Host":
			request.Host = value
		case value == "":
			request.Header.Del(name)
		default:
			request.Header.Set(name, value)
		}
	}
	return request
}

type httpReply struct {
	status int
	header http.Header
	body   string
}

func (b *board) send(request *http.Request) httpReply {
	b.t.Helper()
	client := http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	must(b.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(b.t, err)
	return httpReply{response.StatusCode, response.Header, string(body)}
}

// expect sends a request such as "GET /api/tasks", and returns the body of a reply with some status.
func (b *board) expect(status int, line, body string, headers ...string) string {
	b.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	reply := b.send(b.request(method, path, strings.NewReader(body), headers...))
	if reply.status != status {
		b.t.Fatalf("%s %.200s %q: status %d, want %d\n%.2000s", line, body, headers, reply.status, status, reply.body)
	}
	return reply.body
}

// events returns a function that waits for the next one.
func (b *board) events(query string) (next func() object) {
	b.t.Helper()
	response, err := (&http.Client{Timeout: 2 * patience}).Do(b.request("GET", "/api/events"+query, nil))
	must(b.t, err)
	b.t.Cleanup(func() { _ = response.Body.Close() })
	equal(b.t, response.Header.Get("Content-Type"), "text/event-stream")
	lines := bufio.NewScanner(response.Body)
	return func() object {
		b.t.Helper()
		for lines.Scan() {
			if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
				return decode[object](b.t, data)
			}
		}
		b.t.Fatalf("the events have ended: %v", lines.Err())
		return nil
	}
}

// withForge gives the project a remote that takes pushes, and on which every branch becomes pull request 7.
func (s *sandbox) withForge() *sandbox {
	github, bare := newStandIn(s.t), filepath.Join(s.base, "remote.git")
	s.git("init", "-q", "--bare", bare)
	s.git("remote", "add", "origin", github.URL+"/dev/shop.git")
	s.git("remote", "set-url", "--push", "origin", bare)
	github.answer(func(w http.ResponseWriter, r *http.Request) {
		pull := fmt.Sprintf(`{"number":7,"state":"open","html_url":%q,"base":{"ref":"main"}}`, github.URL+"/dev/shop/pull/7")
		if r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/pulls") {
			pull = "[]"
		}
		replies(http.StatusOK, pull)(w, r)
	})
	address, _ := url.Parse(github.URL)
	return s.withEnv("GH_HOST="+address.Host, "GH_ENTERPRISE_TOKEN=ghp_0123456789secret")
}
