package tasks

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/lists"
	"xfile/tasks/internal/database"
)

// Team is a project on a PostgreSQL server. The zero value stands for the registry's own folder.
type Team struct {
	// URL may also be a list of keyword=value. It may hold a password, which no error repeats.
	URL string
	// Name is the same for all who share the project's tasks. Its letter case does not matter.
	Name string
}

// String leaves out the URL, so that printing a team gives no password away.
func (t Team) String() string { return t.Name }

// GoString does the same for %#v.
func (t Team) GoString() string { return fmt.Sprintf("tasks.Team{Name: %q}", t.Name) }

// key is the number of the project's rows. Since it is a hash, finding a project takes no connection.
func (t Team) key() int64 {
	sum := sha256.Sum256([]byte(t.Name))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// WithTeams returns the registry as one user sees it: teamOf says where the tasks of the
// project at a path are. Projects' names and scripts stay in the folder, which the two
// registries share, as they do their connections and watchers.
func (r *Registry) WithTeams(teamOf func(path string) (Team, error)) *Registry {
	return &Registry{r.registryState, teamOf}
}

// TeamOf says where the tasks of the project at a path are.
func (r *Registry) TeamOf(path string) (Team, error) {
	if r.teamOf == nil {
		return Team{}, nil
	}
	return r.teamOf(path)
}

// teamOrOwn returns the team's project in the place of one in the folder, if it has a team.
func (r *Registry) teamOrOwn(ctx context.Context, own *Project) (*Project, error) {
	team, err := r.TeamOf(own.Info.Path)
	if err != nil {
		return nil, err
	}
	if team.URL == "" {
		if err := r.file(own.Info.ID).Probe(ctx); err != nil {
			return nil, err
		}
		return own, nil
	}
	p, err := r.join(own.Info, team)
	if err != nil {
		return nil, err
	}
	p.own = own
	return p, nil
}

func (r *Registry) join(info ProjectInfo, team Team) (*Project, error) {
	team.Name = strings.ToLower(strings.TrimSpace(team.Name))
	if err := checkRequired("team_project", team.Name, maxReference); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.servers[team.URL] == nil {
		server, err := database.OpenPostgres(team.URL, r.markers(), projectSchema, r.signal.tell)
		if err != nil {
			return nil, err
		}
		r.servers[team.URL] = server
		r.signal.follow(server)
	}
	r.joined[membership{info.Path, team}] = time.Now()
	return r.onServer(info, team), nil
}

// onServer is called with mu held, once the server has been opened.
func (r *Registry) onServer(info ProjectInfo, team Team) *Project {
	return &Project{Info: info, Team: team.Name, db: r.servers[team.URL].DB, key: team.key(), changed: func() {}}
}

func (r *Registry) markers() string {
	if r.folder == "" {
		return ""
	}
	return filepath.Join(r.folder, "servers")
}

// membership is a team that someone has chosen for the project at a path.
type membership struct {
	path string
	team Team
}

// membershipLife keeps a team that was left, or mistyped, from being in use for ever.
const membershipLife = time.Hour

// InUse is Find for every place where this registry's users keep the tasks of the project at a path:
// its folder, and each team that one of them has chosen in the last hour.
func (r *Registry) InUse(ctx context.Context, path string) (all []*Project) {
	_, _ = r.Find(ctx, path) // whoever next uses the tasks is told of any failure
	info := newInfo("", path)
	if own, _ := r.findOwnChecked(ctx, path); own != nil {
		all = append(all, own)
		info = own.Info
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.joined, func(_ membership, chosen time.Time) bool { return time.Since(chosen) > membershipLife })
	for m := range r.joined {
		if m.path == path {
			p := r.onServer(info, m.team)
			p.failsFast = true
			all = append(all, p)
		}
	}
	return all
}

// Database says where the project's tasks are: in a file, or at a URL, which is given without any password.
func (p *Project) Database() string { return p.db.Name() }

// LeftBehind returns, for a team's project, how many tasks the registry's folder has for the same
// path; or 0 if the team has them too. Since an import takes all or nothing, the oldest and the
// newest stand for the rest.
func (p *Project) LeftBehind(ctx context.Context) (int, error) {
	if p.own == nil {
		return 0, nil
	}
	totals, err := p.own.Totals(ctx)
	if err != nil || totals.Tasks == 0 {
		return 0, err
	}
	uids, err := read(ctx, p.own, func(tx *transaction) ([]string, error) {
		const sample = "SELECT uid FROM tasks WHERE project = {project} AND deleted_at = 0 ORDER BY created_at "
		oldest := database.Column[string](tx.Tx, sample+"LIMIT 50")
		newest := database.Column[string](tx.Tx, sample+"DESC LIMIT 50")
		return lists.Distinct(append(oldest, newest...)), nil
	})
	if err != nil || len(uids) == 0 {
		return 0, err
	}
	return read(ctx, p, func(tx *transaction) (int, error) {
		among := " WHERE project = {project} AND uid IN (" + database.Marks(len(uids)) + ")"
		statement := "SELECT uid FROM tasks" + among + " UNION SELECT uid FROM purged" + among
		found := database.Column[string](tx.Tx, statement, database.Args(slices.Concat(uids, uids))...)
		if len(found) == len(uids) {
			return 0, nil
		}
		return totals.Tasks, nil
	})
}

// maxKnownPaths bounds a team's list, to which every short-lived clone adds.
const maxKnownPaths = 200

// recordClone starts a team's project if it is new, and records the clone that writes to it.
func (p *Project) recordClone(s *state) *state {
	if s == nil {
		s = &state{uid: newUID(), path: p.Team}
	}
	if !slices.Contains(s.knownPaths, p.Info.Path) {
		paths := append(s.knownPaths, p.Info.Path)
		excess := max(0, len(paths)-maxKnownPaths)
		s.knownPaths = paths[excess:]
	}
	return s
}

// portable spells a reference from the checkout's root, if it is absolute and so would mean
// nothing in the team's other clones. It returns anchors that include the new spelling's.
func (p *Project) portable(reference string, anchors map[string]Anchor) (string, map[string]Anchor) {
	typed := strings.TrimSpace(reference)
	path := ParseReference(typed).Path
	anchor := anchors[typed]
	isInCheckout := fs.ValidPath(anchor.Path) && !filepath.IsAbs(anchor.Path)
	if p.Team == "" || !filepath.IsAbs(path) || !isInCheckout {
		return reference, anchors
	}
	relative := anchor.Path + typed[len(path):]
	anchors = maps.Clone(anchors)
	anchors[relative] = anchor
	return relative, anchors
}

func (p *Project) portableChange(c Change) Change {
	if c.References != nil {
		references := slices.Clone(*c.References)
		for i, reference := range references {
			references[i], c.Anchors = p.portable(reference, c.Anchors)
		}
		c.References = &references
	}
	return c
}

func (p *Project) portableEntity(c EntityChange) EntityChange {
	if c.Identifier != nil {
		identifier, anchors := p.portable(*c.Identifier, c.Anchors)
		c.Identifier = &identifier
		c.Anchors = anchors
	}
	return c
}
