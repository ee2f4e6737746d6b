// Package team says where one client keeps each project's tasks: on this machine, or on a
// team's server and under which name. Only the client's own variables and the user's config.yml
// have a say, and never a repository.
package team

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/repo"
	"xfile/tasks"
)

// Chooser holds what one client has brought.
type Chooser struct {
	// Env needs only the variables that userconfig.Env.ForDatabase keeps.
	Env userconfig.Env
	// Config is the path of config.yml, which is read for each question.
	Config string
	// Joined holds, by path, the names of projects that are known to be a team's, as an attempt knows of its own.
	Joined map[string]string
}

// Of returns the team of the project at a path.
func (c Chooser) Of(path string) (tasks.Team, error) {
	url := strings.TrimSpace(c.Env.Get(userconfig.DatabaseVariable))
	if strings.EqualFold(url, userconfig.LocalDatabase) {
		return tasks.Team{}, nil
	}
	own, doubt, err := c.settingsOf(path)
	if err != nil {
		return tasks.Team{}, err
	}
	url = cmp.Or(url, strings.TrimSpace(own.DatabaseURL))
	name := cmp.Or(c.Joined[path], strings.ToLower(strings.TrimSpace(own.TeamProject)))
	switch {
	case url == "" && c.Joined[path] != "":
		return tasks.Team{}, userconfig.ErrNoDatabase(name)
	case strings.EqualFold(url, userconfig.LocalDatabase):
		return tasks.Team{}, nil
	case doubt != nil && (url == "" || name == ""):
		return tasks.Team{}, doubt
	case url == "":
		return tasks.Team{}, nil
	case name == "":
		name, err = c.defaultName(path)
	}
	return tasks.Team{URL: c.Env.Complete(url), Name: name}, err
}

func (c Chooser) defaultName(path string) (string, error) {
	found := remotesOf(path)
	if len(found.main) == 0 {
		return "", fault.New(fault.InvalidArgument, "%s has no name on the team's server, since %v", path, found.whyNone).
			With("path", path).
			Suggest("Add the remote origin, or write in %s: projects: {%q: {team_project: NAME}}. For this machine's own tasks, set %s=%s.",
				c.Config, path, userconfig.DatabaseVariable, userconfig.LocalDatabase)
	}
	return found.main[0], nil
}

// settingsOf prefers what is set for a clone to what is set for its remote. doubt tells of a remote that may be the clone's.
func (c Chooser) settingsOf(path string) (found userconfig.Project, doubt, err error) {
	all, err := userconfig.ReadProjects(c.Config)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if folder, isFolder := folderOf(key); isFolder {
			if isSameFolder(folder, path) {
				found = withDefaults(all[key], found)
			}
			continue
		}
		isRemote := strings.ContainsAny(key, "/:") && !strings.HasPrefix(key, ".")
		if !isRemote {
			return found, nil, fault.New(fault.InvalidArgument,
				"%s: a key under projects is neither an absolute path nor a remote", c.Config).
				With("path", c.Config).Suggest("Write it as ~/code/shop or as github.com/acme/shop.")
		}
		remote := repo.RemoteName(key)
		isClone, unclear := remotesOf(path).include(remote)
		switch {
		case isClone:
			found = withDefaults(found, all[key])
		case unclear != nil:
			doubt = c.errMayBeClone(path, remote, unclear)
		}
	}
	return found, doubt, err
}

func withDefaults(own, defaults userconfig.Project) userconfig.Project {
	return userconfig.Project{
		DatabaseURL: cmp.Or(own.DatabaseURL, defaults.DatabaseURL),
		TeamProject: cmp.Or(own.TeamProject, defaults.TeamProject),
	}
}

func (c Chooser) errMayBeClone(path, remote string, cause error) error {
	return fault.New(fault.InvalidArgument, "there is no telling whether %s is a clone of %s, since %v", path, remote, cause).
		With("path", path).
		Suggest("Write in %s: projects: {%q: {database_url: URL, team_project: %s}}. For this machine's own tasks, the URL is %s.",
			c.Config, path, remote, userconfig.LocalDatabase)
}

func folderOf(key string) (string, bool) {
	if user, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(key), "~/") {
		key = user + key[1:]
	}
	return key, filepath.IsAbs(key)
}

// isSameFolder sees through symlinks, and through letter case where the disk does.
func isSameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return filepath.Clean(a) == b || first != nil && second != nil && os.SameFile(first, second)
}
