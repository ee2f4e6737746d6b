package tasks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/tasks/internal/database"
)

// listed returns the registered projects that a query's rest selects. It creates no file.
func (r *Registry) listed(ctx context.Context, rest string, args ...any) (found []ProjectInfo, err error) {
	if r.folder == "" {
		return nil, nil
	}
	if !exists(r.databasesFolder()) && !exists(r.masterPath()) {
		return nil, nil
	}
	err = r.readMaster(ctx, func(tx *database.Tx) error {
		found = infos(tx, rest, args...)
		return nil
	})
	return found, err
}

func (r *Registry) infoOf(ctx context.Context, id string) (ProjectInfo, error) {
	found, err := r.listed(ctx, "WHERE id = ?", strings.ToLower(strings.TrimSpace(id)))
	if len(found) == 0 {
		return ProjectInfo{}, cmp.Or(err, unknownProject(id))
	}
	return found[0], nil
}

// Projects lists all projects, the last to be used first.
func (r *Registry) Projects(ctx context.Context) ([]ProjectInfo, error) {
	r.flushUsage()
	return r.listed(ctx, "ORDER BY last_accessed DESC, path")
}

// Find returns the project at a path, or nil if none is registered and it has no team. The path
// is the root of a repository or a plain folder, absolute and with symlinks resolved.
//
// It is for showing tasks beside other things: reading from its project fails rather than
// wait for a team's server that is slow to answer.
func (r *Registry) Find(ctx context.Context, path string) (*Project, error) {
	team, err := r.TeamOf(path)
	if err != nil {
		return nil, err
	}
	if team.URL == "" {
		return r.findOwnChecked(ctx, path)
	}
	info := newInfo("", path)
	listed, _ := r.listed(ctx, "WHERE path = ?", path) // the team's tasks do not depend on it
	if len(listed) > 0 {
		info = listed[0]
	}
	p, err := r.join(info, team)
	if err != nil {
		return nil, err
	}
	p.failsFast = true
	return p, nil
}

func (r *Registry) findOwn(ctx context.Context, path string) (*Project, error) {
	found, err := r.listed(ctx, "WHERE path = ?", path)
	if len(found) == 0 {
		return nil, err
	}
	return r.openListed(found[0])
}

// findOwnChecked is findOwn, but keeps the tasks from a repository that they are not about.
func (r *Registry) findOwnChecked(ctx context.Context, path string) (*Project, error) {
	p, err := r.findOwn(ctx, path)
	if p == nil {
		return nil, err
	}
	if err := r.checkRepositoryCached(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// ByID returns a registered project.
func (r *Registry) ByID(ctx context.Context, id string) (*Project, error) {
	info, err := r.infoOf(ctx, id)
	if err != nil {
		return nil, err
	}
	own, err := r.openListed(info)
	if err != nil {
		return nil, err
	}
	return r.teamOrOwn(ctx, own)
}

func unknownProject(id string) error {
	return fault.New(fault.NotFound, "there is no project with the id %q", text.Shorten(id, 80)).With("field", "project_id").
		Suggest("List the projects, or give the project's path.")
}

// Project returns the project at a path, and registers it if it is new. It refuses one whose
// tasks were made for an unrelated repository at that path: see Relink and SetAside.
func (r *Registry) Project(ctx context.Context, path string) (*Project, error) {
	own, err := r.register(ctx, path)
	if err != nil {
		return nil, err
	}
	p, err := r.teamOrOwn(ctx, own)
	if err != nil {
		return nil, err
	}
	if p.Team != "" {
		return p, nil
	}
	if err := r.followRepository(ctx, own); err != nil {
		return nil, err
	}
	r.backUpIfDue(ctx, own)
	return own, nil
}

func (r *Registry) register(ctx context.Context, path string) (*Project, error) {
	p, err := r.findOwn(ctx, path)
	if p != nil || err != nil {
		return p, err
	}
	err = r.writeMaster(ctx, func(tx *database.Tx) error {
		if found := infos(tx, "WHERE path = ?", path); len(found) > 0 {
			p = r.open(found[0])
			return nil
		}
		p, err = r.allocateProject(ctx, tx, path)
		if p == nil {
			return err
		}
		if err == nil {
			err = p.setPath(ctx, path)
		}
		// A damaged database is listed, so that it can be repaired. Using it reports the damage.
		if err != nil && !r.file(p.Info.ID).NeedsRebuilding(err) {
			return err
		}
		r.record(tx, p.Info)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// allocateProject hashes a path until that gives an id which no other project has. With a database that
// cannot be read, it returns both the project and the error.
func (r *Registry) allocateProject(ctx context.Context, tx *database.Tx, path string) (*Project, error) {
	for sum := sha256.Sum256([]byte(path)); ; sum = sha256.Sum256(sum[:]) {
		id := hex.EncodeToString(sum[:4])
		if len(infos(tx, "WHERE id = ?", id)) > 0 {
			continue
		}
		if tx.Err() != nil {
			return nil, tx.Err()
		}
		if err := r.file(id).Create(ctx); err != nil {
			return nil, err
		}
		p := r.open(newInfo(id, path))
		// A file may be left from a project that the registry no longer lists.
		s, err := p.state(ctx)
		isFree := s.path == "" || s.path == path
		if err != nil || isFree {
			return p, err
		}
	}
}
