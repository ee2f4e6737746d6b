package graph_test

import "testing"

func TestEachLanguageKnowsItsTestFiles(t *testing.T) {
	query := snapshotOf(nil).Query()
	for path, want := range map[string]bool{
		"test_a.py": true, "a_test.py": true, "conftest.py": true, "tests/helper.py": true, "contest.py": false,
		"a_test.go": true, "testdata/a.go": true, "test/a.go": false,
		"a.test.ts": true, "a.spec.jsx": true, "a.cy.js": true, "a-test.mjs": true, "src/__mocks__/a.ts": true, "e2e/a.ts": true,
		"latest.ts": false, "src/testing.ts": false, "tests/notes.md": false,
	} {
		if got := query.IsTest(path); got != want {
			t.Errorf("IsTest(%s) = %v", path, got)
		}
	}
}
