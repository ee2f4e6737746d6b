//go:build unix

package e2e

import "testing"

func TestFinishingATaskByAMergeOrOnTheBoardWarnsToo(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	done := s.work(a, "Add tax", commits("prices.py", "def total(items, tax): ..."))
	a.update(done.TaskID, object{"file_references": []string{"prices.py::total"}})
	contains(t, s.xfile("attempt", "merge", done.ID), "Task #1 is done.", "its linked code has 1 broken use")
	contains(t, s.board().expect(200, "PATCH /api/tasks/1", `{"status": "done"}`), `"linked_code":{"break_count":1`)
}
