package tasks

import (
	"context"
	"os"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/home"
	"xfile/internal/checkout/repo"
)

// A project is found by its path, where another repository may since have been put. So the
// registry keeps evidence of which repository the tasks are about.

func (r *Registry) identityPath(id string) string { return r.besideDatabase(id, ".repository.json") }

// knownIdentity is empty if none was saved, or if its file is damaged.
func (r *Registry) knownIdentity(id string) repo.Identity {
	var known repo.Identity
	if !home.ReadJSON(r.identityPath(id), &known) {
		return repo.Identity{}
	}
	return known
}

// followRepository refuses an unrelated repository, and brings the evidence of a related one up to date.
func (r *Registry) followRepository(ctx context.Context, p *Project) error {
	known := r.knownIdentity(p.Info.ID)
	checkout := repo.OfProject(p.Info.Path)
	if checkout.Stamp() == known.Stamp {
		return nil
	}
	if checkout.IsUnrelatedTo(known) {
		if err := p.refuseUnrelated(ctx); err != nil {
			return err
		}
		known = repo.Identity{}
	} else if !exists(p.Info.Path) {
		return nil
	}
	_ = writeJSON(r.identityPath(p.Info.ID), checkout.Identify(known)) // tasks stay readable on a full disk
	return nil
}

// comparison is the outcome of comparing two repositories, given by their stamps.
type comparison struct {
	stamps      [2]string
	isUnrelated bool
}

// checkRepositoryCached is followRepository for callers that come often: it gathers no evidence, and runs git once for each change.
func (r *Registry) checkRepositoryCached(ctx context.Context, p *Project) error {
	known := r.knownIdentity(p.Info.ID)
	checkout := repo.OfProject(p.Info.Path)
	stamp := checkout.Stamp()
	if stamp == known.Stamp {
		return nil
	}
	stamps := [2]string{known.Stamp, stamp}
	stored, _ := r.comparisons.Load(p.Info.ID)
	last, _ := stored.(comparison)
	if last.stamps != stamps {
		last = comparison{stamps, checkout.IsUnrelatedTo(known)}
		r.comparisons.Store(p.Info.ID, last)
	}
	if !last.isUnrelated {
		return nil
	}
	return p.refuseUnrelated(ctx)
}

// refuseUnrelated returns nil if the project has nothing to inherit.
func (p *Project) refuseUnrelated(ctx context.Context) error {
	isUnused, err := p.isUnused(ctx)
	info := p.Info
	hasSettings := info.Name+info.DevScript+info.DevScriptFolder+info.AgentFolder != "" || len(info.Repositories) > 0
	if err != nil {
		return err
	}
	if isUnused && !hasSettings {
		return nil
	}
	const message = "the tasks of project %s were made for another repository than the one now at %s"
	return fault.New(fault.Conflict, message, info.ID, info.Path).
		With("project_id", info.ID).With("unrelated_repository", info.Path).
		Suggest("To keep them for this one, run `xfile project relink %s` here. If theirs has moved, run that in its new folder. "+
			"To start with none, run `xfile project set-aside %[1]s`, which deletes nothing.", info.ID)
}

// adoptRepository takes whatever is at a project's path for the repository that its tasks are about.
func (r *Registry) adoptRepository(info ProjectInfo) error {
	identity := repo.OfProject(info.Path).Identify(repo.Identity{})
	err := writeJSON(r.identityPath(info.ID), identity)
	if err == nil {
		return nil
	}
	// With no evidence at all, any repository is accepted.
	if os.Remove(r.identityPath(info.ID)) != nil {
		return fault.New(fault.Unavailable, "the project's repository could not be recorded: %v", err).Suggest("Make room on the disk.")
	}
	return nil
}

// asidePath is one at which no folder is expected, and no other project.
func asidePath(info ProjectInfo) string { return info.Path + ".set-aside-" + info.ID }

// SetAside frees a project's path for a new project. Its tasks stay under its id, until Relink gives them another folder.
func (r *Registry) SetAside(ctx context.Context, id string) (ProjectInfo, error) {
	info, err := r.infoOf(ctx, id)
	if err != nil {
		return info, err
	}
	if strings.HasSuffix(info.Path, asidePath(ProjectInfo{ID: info.ID})) {
		return info, nil
	}
	return r.Relink(ctx, info.ID, asidePath(info))
}
