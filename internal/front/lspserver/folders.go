package lspserver

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/workspace"
)

// folder is one that the editor has open.
type folder struct {
	// spelled is its path as the editor knows it, and resolved is that without symlinks.
	spelled, resolved string
	root              workspace.Root
	checkout          *workspace.Checkout
	// implied folders were opened for a file, in an editor that named none.
	implied bool
}

// pathOf returns the path of a file URI, or "".
func pathOf(link string) string {
	parsed, err := uri.Parse(link)
	if err != nil || parsed.Scheme() != "file" {
		return ""
	}
	return filepath.Clean(parsed.FsPath())
}

func (s *server) addFolder(link string) { s.addPath(pathOf(link), false) }

func (s *server) addPath(path string, implied bool) {
	root, ok := workspace.ImpliedRoot(path)
	resolved, err := filepath.EvalSymlinks(path)
	if path == "" || !ok || err != nil {
		return
	}
	checkout := s.access.Add(root)
	s.mu.Lock()
	s.folders = append(slices.Clip(s.folders), folder{path, resolved, root, checkout, implied})
	s.mu.Unlock()
	s.pusher.follow(checkout)
}

func (s *server) openFolders() []folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.folders
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, added := range params.Event.Added {
		s.addFolder(string(added.URI))
	}
	for _, removed := range params.Event.Removed {
		before := s.openFolders()
		after := slices.DeleteFunc(slices.Clone(before), func(f folder) bool { return f.spelled == pathOf(string(removed.URI)) })
		s.mu.Lock()
		s.folders = after
		s.mu.Unlock()
		for _, f := range before {
			if !slices.ContainsFunc(after, func(kept folder) bool { return kept.root == f.root }) {
				s.access.Remove(f.root)
				s.pusher.unfollow(f.checkout)
			}
		}
	}
	for _, doc := range s.openDocuments() {
		if doc.Checkout == nil && !doc.isLost {
			s.open(doc.uri, doc.version, doc.text)
		}
	}
}

// locate finds the checkout of a file. The caller must release it.
func (s *server) locate(link string) (workspace.Place, bool) {
	path := pathOf(link)
	if path == "" {
		return workspace.Place{}, false
	}
	place, err := s.access.Locate(path)
	if err != nil && !slices.ContainsFunc(s.openFolders(), func(f folder) bool { return !f.implied }) {
		s.addPath(filepath.Dir(path), true)
		place, err = s.access.Locate(path)
	}
	return place, err == nil
}

// uriOf spells a file as the editor does, which would otherwise open it a second time.
func (r *request) uriOf(checkout *workspace.Checkout, file string) uri.URI {
	for _, doc := range r.documents {
		if doc.Checkout == checkout && doc.Path == file {
			return uri.URI(doc.uri)
		}
	}
	absolute := checkout.Tree.Abs(file)
	for _, f := range r.openFolders() {
		if rest, inside := disk.Inside(f.resolved, absolute); inside {
			return uri.File(filepath.Join(f.spelled, filepath.FromSlash(rest)))
		}
	}
	return uri.File(absolute)
}
