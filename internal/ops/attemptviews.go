package ops

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/disk"
	"xfile/internal/work/attempts"
	"xfile/tasks"
)

// The most bytes of a log and of a diff in one result.
const (
	maxLogPart = 256 << 10
	maxDiff    = 1 << 20
)

// LogPart is a stretch of the logs of an attempt's runs, taken as one.
type LogPart struct {
	Text string `json:"text"`
	// Offset is where the text starts, Next where to go on, and Size where the log ends for now.
	Offset  int  `json:"offset"`
	Next    int  `json:"next_offset"`
	Size    int  `json:"size"`
	Running bool `json:"running"`
}

type logPartInput struct {
	onAttempt
	Offset    *int `arg:"offset" min:"0" help:"In bytes. Without it, the end of the log."`
	DevScript bool `arg:"dev_script" help:"The dev script's log instead."`
}

var readAttemptLog = defineOnAttempt(Operation{Name: "read_attempt_log", Description: "Read up to 256 KB of an attempt's log."},
	func(_ context.Context, _ *Call, a *attempts.Attempt, in logPartInput) (part LogPart, err error) {
		var logs []*io.SectionReader
		for _, run := range a.Runs {
			if run.IsDevScript != in.DevScript {
				continue
			}
			part.Running = a.Files(run).IsRunning() // before the size, which is then final if this is false
			if file, err := os.Open(a.Files(run).Log()); err == nil {
				defer func() { _ = file.Close() }()
				size, _ := file.Seek(0, io.SeekEnd)
				logs, part.Size = append(logs, io.NewSectionReader(file, 0, size)), part.Size+int(size)
			}
		}
		part.Offset = min(*cmp.Or(in.Offset, new(max(0, part.Size-maxLogPart))), part.Size)
		content, err := readAcross(logs, int64(part.Offset), maxLogPart)
		if end := bytes.IndexByte(content, '\n'); in.Offset == nil && part.Offset > 0 && end < len(content)-1 {
			content, part.Offset = content[end+1:], part.Offset+end+1
		}
		if part.Running || part.Offset+len(content) < part.Size {
			content = wholeRunes(content)
		}
		part.Text, part.Next = string(content), part.Offset+len(content)
		return part, err
	})

func readAcross(files []*io.SectionReader, offset, most int64) ([]byte, error) {
	var rest []io.Reader
	for _, file := range files {
		if offset < file.Size() {
			rest = append(rest, io.NewSectionReader(file, offset, file.Size()-offset))
		}
		offset = max(0, offset-file.Size())
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(rest...), most))
}

// wholeRunes leaves out a last character whose other bytes are still to come.
func wholeRunes(content []byte) []byte {
	for start := len(content) - 1; start >= max(0, len(content)-utf8.UTFMax); start-- {
		if utf8.RuneStart(content[start]) && !utf8.FullRune(content[start:]) {
			return content[:start]
		}
	}
	return content
}

// Patch is an attempt's diff.
type Patch struct {
	Text      string `json:"patch"`
	Truncated bool   `json:"truncated"`
}

var readAttemptDiff = defineOnAttempt(Operation{Name: "read_attempt_diff", Description: "Get up to 1 MB of all that an attempt has changed, committed or not."},
	func(ctx context.Context, call *Call, a *attempts.Attempt, _ onAttempt) (Patch, error) {
		patch, err := call.diffOf(ctx, a, "--patch")
		if len(patch) > maxDiff {
			return Patch{patch[:strings.LastIndexByte(patch[:maxDiff], '\n')+1], true}, err
		}
		return Patch{patch, false}, err
	})

// ExecutorRecord is an agent that attempts can run.
type ExecutorRecord struct {
	Name     string   `json:"name"`
	Variants []string `json:"variants"`
	// Installed is set if its program is on the PATH, or comes from a container.
	Installed bool `json:"installed"`
}

var listExecutors = define(Operation{Name: "list_executors", Description: "List the executors and their variants."},
	func(_ context.Context, call *Call, _ struct{}) (map[string][]ExecutorRecord, error) {
		m := call.manager()
		settings, err := userconfig.Read(m.Folders.Config)
		all := attempts.Executors(settings)
		return map[string][]ExecutorRecord{"executors": mapAll(slices.Sorted(maps.Keys(all)), func(name string) ExecutorRecord {
			_, missing := m.Env.LookPath(append(slices.Clip(all[name].Command), "")[0])
			return ExecutorRecord{name, append([]string{}, slices.Sorted(maps.Keys(all[name].Variants))...), missing == nil || settings.Container.Image != ""}
		})}, err
	})

// ContainerRecord is where an attempt runs: its folder and, if it has one, its container.
type ContainerRecord struct {
	Container *string        `json:"container_ref"`
	Path      string         `json:"path"`
	State     attempts.State `json:"state"`
	ProjectID string         `json:"project_id"`
	TaskID    int            `json:"task_id"`
	Attempt   string         `json:"workspace_id"`
}

type containersInput struct {
	Ref string `arg:"ref" help:"Only the one with this container name, or whose folder holds this path."`
	inProject
}

var listContainers = defineInProject(Operation{Name: "list_containers", Description: "List where the attempts that are not cleaned up run."},
	func(ctx context.Context, c *projectCall, in containersInput) (Page[ContainerRecord], error) {
		all := slices.DeleteFunc(c.manager().List(c.Info.ID), func(a *attempts.Attempt) bool {
			_, holdsIt := disk.Inside(a.Folder, filepath.Clean(in.Ref))
			return !a.CleanedAt.IsZero() || in.Ref != "" && in.Ref != a.ContainerName() && !holdsIt
		})
		if in.Ref != "" && len(all) == 0 {
			return Page[ContainerRecord]{}, fault.New(fault.NotFound, "no attempt of this project runs in %s", shown(in.Ref)).With("field", "ref").
				Suggest("Pass a container's name, or an absolute path in an attempt's worktree.")
		}
		return pageOf(tasks.Page[*attempts.Attempt]{Items: c.renumbered(ctx, all), Total: len(all)}, tasks.Window{}, func(a *attempts.Attempt) ContainerRecord {
			return ContainerRecord{orNull(a.ContainerName()), a.Path(), a.State(), a.ProjectID, a.TaskID, a.ID}
		}), nil
	})
