package e2e

import (
	"fmt"
	"testing"
)

type finishedTask struct {
	Status     string
	Warnings   []string
	LinkedCode *struct {
		Breaks     []struct{ At string }
		NotChecked string `json:"not_checked"`
	} `json:"linked_code"`
}

func (f finishedTask) brokenAt() (places []string) {
	if f.LinkedCode != nil {
		for _, b := range f.LinkedCode.Breaks {
			places = append(places, b.At)
		}
	}
	return places
}

func TestFinishingATaskNamesTheBrokenUsesOfItsCode(t *testing.T) {
	s := newLibrary(t, "def run():\n    fetch('a')\nstore(1)\n")
	a := s.agent("--root", s.root, "--tools", "all")
	links := []string{"library.py::fetch", "library.py", "library.py:1", "app.py::run", "library.py::store", "README.md", ""}
	for _, link := range links {
		s.xfile("task", "add", "Work", "--at", link)
	}
	s.write("library.py", fetchAfter)
	lacks(t, s.xfile("task", "start", "1"), "Warning")
	contains(t, s.xfile("task", "done", "1"), "#1 is done", "Warning: the task is done, but its linked code has 1 broken use: app.py:3: ")

	s.commit()
	finished := callJSON[struct {
		Tasks []finishedTask `json:"updated_tasks"`
	}](a, "bulk_update_tasks", object{"task_ids": []int{1, 2, 3, 4, 5, 6, 7}, "status": "done"}).Tasks
	equal(t, len(finished), len(links))
	for i, task := range finished {
		t.Log(links[i])
		equal(t, task.Status, "done")
		if i < 4 {
			equal(t, task.brokenAt(), []string{"app.py:3"})
		} else {
			equal(t, task.LinkedCode == nil && task.Warnings == nil, true)
		}
	}

	s.write("library.py", "def fetch(address, timeout): ...\ndef keep(value): ...\n")
	contains(t, encode(t, callJSON[finishedTask](a, "update_task", object{"task_id": 5, "status": "done"}).brokenAt()), "app.py:1")
	s.write("library.py", fetchBefore)
	s.write("fresh.py", "from library import invented\n")
	contains(t, s.xfile("task", "done", "2"), "fresh.py:1: ")
	lacks(t, s.xfile("task", "edit", "1", "--status", "done"), "Warning")
}

func TestFinishingATaskSaysIfItsCodeWasNotChecked(t *testing.T) {
	s := newWorkshop(t)
	s.remove(".git")
	s.xfile("task", "add", "Linked", "--at", "library.py::fetch")
	s.xfile("task", "add", "Unlinked")
	task := xfileJSON[finishedTask](s, "task", "edit", "1", "--status", "done")
	equal(t, task.Status, "done")
	contains(t, encode(t, task), "not a git checkout", "was not checked for broken uses")
	lacks(t, s.xfile("task", "done", "2"), "Warning")
}

func TestFinishingATaskSaysIfOnlyItsLinkedFilesWereChecked(t *testing.T) {
	s := newLibrary(t, "def run():\n    fetch('a')\n")
	s.xfile("task", "add", "Caller", "--at", "app.py::run")
	s.xfile("task", "add", "Callee", "--at", "library.py::fetch")
	s.write("library.py", fetchAfter)
	for i := range 300 {
		s.write(fmt.Sprintf("many/module%d.py", i), "")
	}
	s.commit()

	// The edit that breaks this task's code is in a file that it is not linked to.
	caller := xfileJSON[finishedTask](s, "task", "edit", "1", "--status", "done")
	if caller.LinkedCode == nil {
		t.Fatal("a check that was cut short reads as an all-clear")
	}
	contains(t, caller.LinkedCode.NotChecked, "over 300 source files", "xfile check --base "+s.git("rev-parse", "HEAD~")[:12])
	contains(t, encode(t, caller.Warnings), "was only partly checked for broken uses")

	callee := xfileJSON[finishedTask](s, "task", "edit", "2", "--status", "done")
	equal(t, callee.brokenAt(), []string{"app.py:3"})
	equal(t, callee.LinkedCode.NotChecked, caller.LinkedCode.NotChecked)
}
