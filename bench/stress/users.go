//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"xfile/bench/internal/rpc"
)

// user is one editor or agent of a soak, through any number of restarts.
type user struct {
	*soak
	client   *rpc.Client
	isEditor bool
	// typed is the version of the draft in its buffer.
	typed int64
	// bufferVersion counts the changes to that buffer, as LSP requires.
	bufferVersion int
}

// requestsPerLife makes clients come and go, which is when a server leaks.
const requestsPerLife = 100

func (u *user) work(ctx context.Context) {
	for ctx.Err() == nil {
		if u.fail(u.arrive()) {
			return
		}
		for range rand.IntN(2 * requestsPerLife) {
			if !sleep(ctx, rand.N(2**pause)) {
				break
			}
			u.act(u.pick())
		}
		if rand.IntN(2) == 0 {
			u.client.Kill()
		} else {
			_, err := u.client.Shutdown(*timeout)
			u.fail(err)
		}
	}
}

func (u *user) arrive() (err error) {
	if !u.isEditor {
		u.client, err = u.agent(rpc.Options{})
		return err
	}
	u.client, err = u.editor(rpc.Options{})
	if err != nil {
		return err
	}
	u.typed = rand.Int64N(1e9)
	u.bufferVersion = 1
	file := draft.at(0).file
	u.client.Open(file, "", draft.files(u.typed)[file])
	return nil
}

// atCall returns the parameters for a request about a unit's call.
func atCall(editor *rpc.Client, about *unit) rpc.Object {
	call := about.call()
	return editor.Position(call.file, call.line, callColumn)
}

// pick favours what has just been edited, where a stale answer would be.
func (u *user) pick() *unit {
	if last := u.edited.Load(); last != nil && rand.IntN(2) == 0 {
		return last
	}
	return u.units[rand.IntN(len(u.units))]
}

func (u *user) act(about *unit) {
	switch choice := rand.IntN(10); {
	case u.isEditor && choice < 3:
		u.check("definition", about, u.definition)
	case u.isEditor && choice < 6:
		u.check("hover", about, u.hover)
	case u.isEditor && choice < 7:
		u.check("references", about, u.references)
	case u.isEditor:
		u.typeAndCheck()
	case choice < 5:
		u.check("read_with_context", about, u.read)
	case choice < 6:
		u.check("read_with_context", draft, u.read)
	case choice < 8:
		u.check("find_symbol", about, u.find)
	default:
		u.writeTask(about)
	}
}

// A question returns the answer as text, and a test of it against a state. "" is no answer.
type question func(about *unit) (answer string, fits func(state) bool, err error)

// timed returns a unit's versions during a request, which may fail only for a kill, or
// because git is replacing the file.
func (u *user) timed(about *unit, request func() error) (first, last int64, ok bool) {
	var err error
	start := time.Now()
	first, last = about.versions.during(func() { err = request() })
	u.answered(time.Since(start))
	switch {
	case err == nil:
	case strings.Contains(err.Error(), "shared process ended") && u.killedSince(start):
		u.interrupted.Add(1)
	case first == last || !strings.Contains(err.Error(), "NOT_FOUND"):
		u.fail(err)
	}
	return first, last, err == nil
}

// check allows any version that there was during the request. Only while a file is being
// written may there be no answer.
func (u *user) check(name string, about *unit, ask question) {
	var answer string
	var fits func(state) bool
	first, last, ok := u.timed(about, func() (err error) {
		answer, fits, err = ask(about)
		return err
	})
	if !ok {
		return
	}
	right := answer == "" && first != last
	for version := first; version <= last && answer != ""; version++ {
		right = right || fits(about.at(version))
	}
	if u.checked.Add(1); !right {
		u.fail(fmt.Errorf("%s of %s gave %q, between %v and %v", name, about.name(), answer, about.at(first), about.at(last)))
	}
}

func describe[T any](found []T) string { return strings.Trim(fmt.Sprint(found), "[]") }

func (u *user) definition(about *unit) (string, func(state) bool, error) {
	locations, err := u.client.Locations("textDocument/definition", atCall(u.client, about))
	found := placesOf(locations)
	return describe(found), func(s state) bool { return slices.Equal(found, []place{s.place}) }, err
}

func (u *user) hover(about *unit) (string, func(state) bool, error) {
	raw, err := u.client.Request("textDocument/hover", atCall(u.client, about))
	answer := strings.TrimPrefix(string(raw), "null")
	return answer, func(s state) bool {
		return versionIn(answer) == s.version && strings.Contains(answer, fmt.Sprint(s.file, ":", s.line))
	}, err
}

func (u *user) references(about *unit) (string, func(state) bool, error) {
	params := atCall(u.client, about)
	params["context"] = rpc.Object{"includeDeclaration": true}
	locations, err := u.client.Locations("textDocument/references", params)
	found := placesOf(locations)
	return describe(found), func(s state) bool {
		others := slices.DeleteFunc(slices.Clone(found), func(p place) bool { return p.file == about.call().file })
		return slices.Contains(found, about.call()) && slices.Equal(others, []place{s.place})
	}, err
}

// typeAndCheck sends a change that is right only on top of all the earlier ones.
func (u *user) typeAndCheck() {
	old := draft.at(u.typed)
	start := len("def " + draft.name() + "(v")
	u.typed += 7 // which keeps the line
	item := u.client.Document(old.file)
	u.bufferVersion++
	item["version"] = u.bufferVersion
	u.client.Notify("textDocument/didChange", rpc.Object{"textDocument": item, "contentChanges": []rpc.Object{{
		"text": fmt.Sprint(u.typed), "range": rpc.Object{
			"start": rpc.Object{"line": old.line - 1, "character": start},
			"end":   rpc.Object{"line": old.line - 1, "character": start + len(fmt.Sprint(old.version))}}}}})
	u.check("hover over a buffer", draft, func(about *unit) (string, func(state) bool, error) {
		answer, fits, err := u.hover(about)
		return answer, func(state) bool { return fits(draft.at(u.typed)) }, err
	})
}

var contextEntry = regexp.MustCompile(`--- Related Context ---\n(\S+).*\n +(\d+): .*`)

func (u *user) read(about *unit) (string, func(state) bool, error) {
	text, err := u.client.CallTool("read_with_context", rpc.Object{"filepath": about.call().file})
	match := append(contextEntry.FindStringSubmatch(text), "")
	return match[0], func(s state) bool {
		return match[1] == s.file && match[2] == strconv.Itoa(s.line) && versionIn(match[0]) == s.version
	}, err
}

func (u *user) find(about *unit) (string, func(state) bool, error) {
	var found struct {
		Symbols []struct {
			Symbol, Signature, Path string
			Line                    int
		}
	}
	err := u.client.CallToolJSON("find_symbol", rpc.Object{"query": about.name()}, &found)
	var states []state
	for _, s := range found.Symbols {
		if strings.HasSuffix(s.Symbol, "::"+about.name()) {
			states = append(states, state{place{s.Path, s.Line}, versionIn(s.Signature)})
		}
	}
	return describe(states), func(s state) bool { return slices.Equal(states, []state{s}) }, err
}

// writeTask creates a task or comments on the first, with a text that is unique.
func (u *user) writeTask(about *unit) {
	text := fmt.Sprintf("write-%d-end", u.writes.Add(1))
	tool, arguments := "add_task_comment", rpc.Object{"task_id": 1, "author": "stress", "content": text}
	if rand.IntN(4) == 0 {
		tool, arguments = "create_task", rpc.Object{"title": text, "file_references": []string{about.call().file}}
	}
	if _, _, ok := u.timed(about, func() error {
		_, err := u.client.CallTool(tool, arguments)
		return err
	}); ok {
		u.acknowledged.Store(text, true)
	}
}

// stall starts an editor and an agent that ask without end and never read.
func (s *soak) stall(ctx context.Context) error {
	editor, editorErr := s.editor(rpc.Options{NeverReads: true})
	agent, agentErr := s.agent(rpc.Options{NeverReads: true})
	if err := errors.Join(editorErr, agentErr); err != nil {
		return err
	}
	flood := func(c *rpc.Client, method string, params rpc.Object) {
		context.AfterFunc(ctx, c.Kill)
		s.workers.Go(func() {
			for c.Send(method, params) == nil {
			}
		})
	}
	flood(editor, "textDocument/hover", atCall(editor, draft))
	flood(agent, "tools/call", rpc.Object{"name": "read_with_context", "arguments": rpc.Object{"filepath": draft.call().file}})
	return nil
}
