// Package xfile identifies the build that its commands come from. The API for other
// programs is in the packages analysis, graph and tasks.
package xfile

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

// Version is the release that this source belongs to.
const Version = "0.1.0"

// The commands carry their source only to hash it. Go's own build IDs differ from one
// command to the next, and a commit hash would miss uncommitted work.
//
//go:embed go.mod go.sum build.go analysis cmd graph internal tasks
var source embed.FS

var buildID = sync.OnceValue(func() string { return fingerprint(source) })

// BuildID is equal in commands built from the same source, and differs after any
// change to it. It names the shared process's socket and the caches.
func BuildID() string { return buildID() }

func fingerprint(files fs.FS) string {
	sum := xxh3.New()
	_, _ = sum.WriteString(runtime.Version() + runtime.GOARCH)
	buffer := make([]byte, 32<<10) // every process starts with this, so it makes no copy of the files
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			file, _ := files.Open(path) // embedded files always read
			size, _ := io.CopyBuffer(sum, file, buffer)
			_, _ = fmt.Fprintf(sum, "%s %d\n", path, size)
		}
		return nil
	})
	return fmt.Sprintf("%012x", sum.Sum64()>>16)
}
