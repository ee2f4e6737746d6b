package workspace

import (
	"maps"
	"sync"

	"xfile/analysis"
	"xfile/graph"
	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
)

// baseCommit remembers the files of the commit that Diff was last given, and how they compare with
// the disk, since an editor asks again at each keystroke.
type baseCommit struct {
	mu    sync.Mutex // held throughout a Diff
	files map[string]*baseFile
}

// baseFile is a regular file as a commit has it.
type baseFile struct {
	repo.File
	// Once the file has been read, text is its content and revert the change that restores that.
	text   string
	revert *graph.Change
	// differs is the outcome of the last comparison with the disk, and stamp what the file there had then.
	differs bool
	stamp   uint64
}

// switchTo keeps what is known of the files that the new commit shares with the last.
func (b *baseCommit) switchTo(commit repo.Version) {
	if b.files == nil {
		b.files = make(map[string]*baseFile, len(commit.Files))
	}
	maps.DeleteFunc(b.files, func(name string, known *baseFile) bool { return commit.Files[name] != known.File })
	for name, file := range commit.Files {
		if !file.IsLink && b.files[name] == nil {
			b.files[name] = &baseFile{File: file}
		}
	}
}

// differsFromDisk compares the content only if the file's stamp is new, or cannot be trusted.
func (f *baseFile) differsFromDisk(tree *disk.Tree, name string) bool {
	stamp := tree.Stamp(name)
	if stamp == 0 || stamp != f.stamp {
		f.stamp = stamp
		f.differs = f.contentDiffers(tree, name)
	}
	return f.differs
}

func (f *baseFile) contentDiffers(tree *disk.Tree, name string) bool {
	content, err := tree.Peek(name)
	if err != nil {
		return isAbsence(err)
	}
	if repo.IsBlob(content, f.Blob) {
		return false
	}
	// Git may only have converted its line ends.
	text, isText := Decode(name, content)
	if !isText {
		return true
	}
	err = f.read(name)
	return err != nil || text != f.text
}

// read sets text and revert.
func (f *baseFile) read(name string) error {
	if f.revert != nil {
		return nil
	}
	content, err := f.Read(analysis.MaxFileSize)
	if err != nil {
		return err
	}
	text, isText := Decode(name, content)
	if !isText {
		return analysis.ErrBinary
	}
	f.text = text
	f.revert = new(graph.Edit(name, text))
	return nil
}
