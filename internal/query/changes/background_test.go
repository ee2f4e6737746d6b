package changes

import (
	"context"
	"errors"
	"testing"

	"xfile/internal/checkout/workspace"
	"xfile/internal/fixture"
)

func TestAComparisonOutlastsItsCallerAndIsNeverStale(t *testing.T) {
	folder := t.TempDir()
	fixture.WriteFile(t, folder, "library.py", "def fetch(address): ...\n")
	fixture.WriteFile(t, folder, "app.py", "from library import fetch\nfetch()\n")
	root, err := workspace.NamedRoot(folder)
	if err != nil {
		t.Fatal(err)
	}
	w := workspace.New(workspace.Options{})
	defer w.Close()
	checkout, earlier := w.Open(root.Checkout).Checkout, Texts{"library.py": new("def fetch(): ...\n")}

	var background Background
	abandon := func() *Result {
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := background.Against(gone, "agent", checkout, earlier); !errors.Is(err, context.Canceled) {
			t.Fatalf("a caller that has left got %v", err)
		}
		j, isNew := background.joinOrStart(jobKey{"agent", checkout}, earlier)
		<-j.done
		if isNew || j.err != nil || len(j.result.Breaks) != 1 {
			t.Fatalf("the work did not go on: %+v", j)
		}
		return j.result
	}

	finished := abandon()
	if result, err := background.Against(t.Context(), "agent", checkout, earlier); err != nil || result != finished {
		t.Errorf("the finished work was not used: %v", err)
	}
	abandon()
	fixture.WriteFile(t, folder, "app.py", "from library import fetch\nfetch('mended')\n")
	if result, err := background.Against(t.Context(), "agent", checkout, earlier); err != nil || len(result.Breaks) != 0 {
		t.Errorf("a mended use was reported: %+v, %v", result, err)
	}
}
