package attempts

import (
	"context"
	"strings"

	"xfile/internal/base/userconfig"
	"xfile/tasks"
)

// projectOf refuses to take this machine's old copy of a task for the team's, as a client without the server's URL would.
func (m *Manager) projectOf(ctx context.Context, a *Attempt) (*tasks.Project, error) {
	project, err := m.Tasks.ByID(ctx, a.ProjectID)
	if err != nil || project.Team != "" || strings.EqualFold(m.Env.Get(userconfig.DatabaseVariable), userconfig.LocalDatabase) {
		return project, err
	}
	if name := a.Teams[project.Info.Path]; name != "" {
		return nil, userconfig.ErrNoDatabase(name)
	}
	return project, nil
}

// databaseEnv notes in an attempt where its task is, and returns the variable that leads its programs there, if it takes one.
func (m *Manager) databaseEnv(ctx context.Context, a *Attempt) (userconfig.Env, error) {
	project, err := m.projectOf(ctx, a)
	if err != nil {
		return nil, err
	}
	team, err := m.Tasks.TeamOf(project.Info.Path)
	if err != nil {
		return nil, err
	}
	if team.URL != "" {
		a.Teams = map[string]string{project.Info.Path: team.Name}
		return userconfig.Env{userconfig.DatabaseVariable + "=" + team.URL}, nil
	}
	a.Teams = nil
	if m.Env.Get(userconfig.DatabaseVariable) != "" { // the client has chosen this machine's own tasks
		return userconfig.Env{userconfig.DatabaseVariable + "=" + userconfig.LocalDatabase}, nil
	}
	return nil, nil
}
