//go:build linux

package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
)

// counter numbers the changes to something. While one is under way, begun is ahead of done.
type counter struct{ begun, done atomic.Int64 }

func (c *counter) change(to func(version int64) error) error {
	defer c.done.Add(1)
	return to(c.begun.Add(1))
}

// during returns the first and last versions that there may have been while something ran.
func (c *counter) during(run func()) (first, last int64) {
	first = c.done.Load()
	run()
	return first, c.begun.Load()
}

// dialect is the text of a unit in one language. {u} is its number, {v} its version, and
// {side} the file that has the function, which is on the second line of its own text.
type dialect struct{ extension, declaration, use string }

var dialects = []dialect{
	{".py", "import os\ndef work{u}(v{v}_): pass\n", "from .{side} import work{u}\n\nx =     work{u}(1)\n"},
	{".ts", "import 'os';\nexport function work{u}(v{v}_) {}\n", "import { work{u} } from './{side}';\n\nlet x = work{u}(1);\n"},
	{".go", "package u{u}\nfunc work{u}(v{v}_ int) int { return 0 }\n", "package u{u}\n\nvar x = work{u}(1)\n"},
}

// Where every dialect calls the function.
const callLine, callColumn = 3, 8

// unit is a function and its one caller. The function's file, line and parameter all follow
// from a version, so that any answer about it can be checked.
type unit struct {
	dialect
	number int
	// A unit that switches has one version on each of two branches. The others are edited.
	switches bool
	versions *counter
}

// state is a unit at one version.
type state struct {
	place
	version int64
}

func (u *unit) name() string { return fmt.Sprint("work", u.number) }

func (u *unit) file(stem string) string { return fmt.Sprintf("u%d/%s%s", u.number, stem, u.extension) }

func (u *unit) call() place { return place{u.file("use"), callLine} }

func (u *unit) side(version int64) string {
	if u.switches && version%2 == 1 {
		return "right"
	}
	return "left"
}

func (u *unit) at(version int64) state {
	if u.switches {
		version %= 2
	}
	return state{place{u.file(u.side(version)), 2 + int(version%7)}, version}
}

func (u *unit) files(version int64) files {
	s := u.at(version)
	fill := strings.NewReplacer("{u}", strconv.Itoa(u.number), "{v}", fmt.Sprint(s.version), "{side}", u.side(version))
	return files{s.file: strings.Repeat("\n", s.line-2) + fill.Replace(u.declaration), u.file("use"): fill.Replace(u.use)}
}

var versionSyntax = regexp.MustCompile(`\(v(\d+)_`)

// versionIn returns -1 for a text that has no signature.
func versionIn(text string) int64 {
	match := versionSyntax.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	version, _ := strconv.ParseInt(match[1], 10, 64)
	return version
}

// world is the project of a soak, with all that is done to it.
type world struct {
	*project
	units    []*unit
	switches counter
}

const unitCount = 120

func newWorld() (*world, error) {
	w := &world{}
	all := draft.files(0)
	all["go.mod"] = "module m\n"
	for number := range unitCount {
		u := &unit{dialects[number%len(dialects)], number, number%4 == 0, &counter{}}
		if w.units = append(w.units, u); u.switches {
			u.versions = &w.switches
		}
		maps.Copy(all, u.files(0))
	}
	var err error
	if w.project, err = newProject(all); err != nil {
		return nil, err
	}
	err = w.git("checkout", "-q", "-b", "other")
	for _, u := range w.units {
		if u.switches {
			err = errors.Join(err, os.Remove(w.path(u.at(0).file)))
			for name, text := range u.files(1) {
				err = errors.Join(err, w.write(name, text))
			}
		}
	}
	return w, errors.Join(err, w.commit(), w.git("checkout", "-q", "main"))
}

// draft never changes on disk. Each editor has its own version in an unsaved buffer.
var draft = &unit{dialects[0], unitCount, false, &counter{}}

// edit writes a file in place, or renames a new one over it, as editors variously do.
func (w *world) edit(u *unit) error {
	return u.versions.change(func(version int64) error {
		name := u.at(version).file
		if rand.IntN(2) == 0 {
			return w.write(name, u.files(version)[name])
		}
		return errors.Join(w.write(name+"~", u.files(version)[name]), os.Rename(w.path(name+"~"), w.path(name)))
	})
}

func (w *world) switchBranch() error {
	return w.switches.change(func(version int64) error { return w.git("checkout", "-q", []string{"main", "other"}[version%2]) })
}
