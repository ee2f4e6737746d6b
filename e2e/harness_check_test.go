package e2e

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// patience bounds every wait. It is long because only a failing test uses it up.
const patience = 60 * time.Second

// object is a JSON object.
type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func difference[T any](got, want T) string { return cmp.Diff(want, got, cmpopts.EquateEmpty()) }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := difference(got, want); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}

// eventually polls until get returns want. Use it only for what may trail the disk.
func eventually[T any](t *testing.T, want T, get func() T) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		diff := difference(get(), want)
		if diff == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %v, -want +got:\n%s", patience, diff)
		}
		time.Sleep(pause)
	}
}

// eventuallyContains polls until a text has a part, and returns that text.
func eventuallyContains(t *testing.T, part string, get func() string) (text string) {
	t.Helper()
	eventually(t, part, func() string {
		if text = get(); strings.Contains(text, part) {
			return part
		}
		return text
	})
	return text
}

func decode[T any, Text ~string | ~[]byte](t *testing.T, text Text) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.3000s", err, string(text))
	}
	return value
}

func encode(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	return string(encoded)
}
