package attempts

import (
	"context"
	"strings"

	"xfile/internal/config"
	"xfile/tasks"
)

// projectOf refuses to take this machine's old copy of a task for the team's, as a client without the server's URL would.
func (m *Manager) projectOf(ctx context.Context, a *Attempt) (*tasks.Project, error) {
	project, err := m.Tasks.ByID(ctx, a.ProjectID)
	if err != nil || project.Team != "" || strings.EqualFold(m.Env.Get(config.DatabaseVariable), config.LocalDatabase) {
		return project, err
	}
	if name := a.Teams[project.Info.Path]; name != "" {
		return nil, config.ErrNoDatabase(name)
	}
	return project, nil
}

// databaseEnv notes in an attempt where its task is, and returns the variable that leads its programs there, if it takes one.
func (m *Manager) databaseEnv(ctx context.Context, a *Attempt) (config.Env, error) {
	project, err := m.projectOf(ctx, a)
	if err != nil {
		return nil, err
	}
	team, err := m.Tasks.TeamOf(project.Info.Path)
	if a.Teams = nil; team.URL != "" {
		a.Teams = map[string]string{project.Info.Path: team.Name}
		return config.Env{config.DatabaseVariable + "=" + team.URL}, err
	} else if m.Env.Get(config.DatabaseVariable) != "" {
		return config.Env{config.DatabaseVariable + "=" + config.LocalDatabase}, err
	}
	return nil, err
}
