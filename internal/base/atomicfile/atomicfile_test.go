package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"xfile/internal/base/atomicfile"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	writers := map[string]func(string, func(*os.File) error) error{"plain": atomicfile.Write, "durable": atomicfile.WriteDurably}
	for name, replace := range writers {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			write := func(content string, failure error) error {
				return replace(path, func(draft *os.File) error {
					_, err := draft.WriteString(content)
					return errors.Join(err, failure)
				})
			}
			if err := errors.Join(write("first", nil), write("second", nil)); err != nil {
				t.Fatal(err)
			}
			diskFull := errors.New("the disk is full")
			if err := write("half of the thi", diskFull); !errors.Is(err, diskFull) {
				t.Errorf("the failed write gave %v", err)
			}
			if content, _ := os.ReadFile(path); string(content) != "second" {
				t.Errorf("the file holds %q", content)
			}
			if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
				t.Errorf("a draft is left: %v", entries)
			}
		})
	}
}
