package gittree

import (
	"errors"
	"io/fs"
	"slices"

	"xfile/graph"
)

// Completed is a working tree together with the files that a sparse checkout leaves out.
// Where both have a file, that on disk counts.
type Completed struct {
	Disk interface {
		graph.Source
		graph.Ignorer
	}
	LeftOut *Source
}

// Stamp implements graph.Source. What is left out never changes, so the disk decides.
func (c Completed) Stamp(name string) uint64 { return c.Disk.Stamp(name) }

// ReadFile implements graph.Source.
func (c Completed) ReadFile(name string) ([]byte, error) {
	content, err := c.Disk.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return c.LeftOut.ReadFile(name)
	}
	return content, err
}

// ReadDir implements graph.Source.
func (c Completed) ReadDir(name string) ([]graph.Entry, error) {
	onDisk, diskErr := c.Disk.ReadDir(name)
	inGit, gitErr := c.LeftOut.ReadDir(name)
	switch {
	case errors.Is(gitErr, fs.ErrNotExist):
		return onDisk, diskErr
	case gitErr != nil:
		return onDisk, gitErr
	case diskErr != nil && !errors.Is(diskErr, fs.ErrNotExist):
		return nil, diskErr
	}
	isOnDisk := map[string]bool{}
	for _, entry := range onDisk {
		isOnDisk[entry.Name] = true
	}
	onlyInGit := slices.DeleteFunc(inGit, func(entry graph.Entry) bool { return isOnDisk[entry.Name] })
	return append(onDisk, onlyInGit...), nil
}
