package graph

import (
	"context"
	"path"
	"slices"

	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// listing names the source files of a snapshot. It is immutable.
type listing struct {
	files   []string // sorted
	ids     []int32  // by position in files
	folders []string
	// others are the files that are no source, and unlisted the folders that could not be read.
	others, unlisted []string
	// basis has what was read to find them.
	basis *result
}

// list walks the folders only if one has changed since the last listing. Most edits change none.
func (s *Snapshot) list(ctx context.Context, progress func(done, total int)) listing {
	var l listing
	if last := s.lastListing.Load(); last != nil {
		l = *last
		l.basis = s.carryOver(last.basis)
	}
	if l.basis == nil {
		l = s.walk(ctx, progress)
	}
	if ctx.Err() == nil && !l.basis.edited {
		s.lastListing.Store(&l)
	}
	return l
}

// foldersAtOnce is how many are listed between two reports of progress.
const foldersAtOnce = 128

// walk lists the folders breadth first. Those that it finds join the end of listing.folders.
func (s *Snapshot) walk(ctx context.Context, progress func(done, total int)) listing {
	r := newReader(s)
	l := listing{folders: []string{"."}}
	for listed := 0; listed < len(l.folders) && ctx.Err() == nil; {
		batch := l.folders[listed:min(len(l.folders), listed+foldersAtOnce)]
		inParallel(len(batch), 16, func(i int) { s.input(folderKey(batch[i])) })
		for _, folder := range batch {
			for _, entry := range r.entries(folder) {
				l.add(r, folder, entry)
			}
			if s.input(folderKey(folder)).unreadable != nil {
				l.unlisted = append(l.unlisted, folder)
			}
		}
		listed += len(batch)
		if listed < len(l.folders) && len(l.files) > 0 {
			progress(0, len(l.files))
		}
	}
	slices.Sort(l.files)
	l.ids = make([]int32, len(l.files))
	for i, file := range l.files {
		l.ids[i] = s.id(sourceKey(file))
	}
	l.basis = &result{dependencies: r.dependencies}
	l.basis.noteEdits()
	return l
}

func (l *listing) add(r *reader, folder string, entry lang.Entry) {
	language, _ := languages.For(entry.Name)
	switch {
	case entry.IsLink: // it is listed under its real name
	case entry.Kind == lang.Folder:
		if child := path.Join(folder, entry.Name); !isVendored(r, child) {
			l.folders = append(l.folders, child)
		}
	case language != nil:
		l.files = append(l.files, path.Join(folder, entry.Name))
	default:
		l.others = append(l.others, path.Join(folder, entry.Name))
	}
}

func isVendored(r lang.Reader, folder string) bool {
	return slices.ContainsFunc(languages.All, func(language lang.Language) bool {
		vendorer, mayVendor := language.(lang.Vendorer)
		return mayVendor && vendorer.IsVendored(r, folder)
	})
}
