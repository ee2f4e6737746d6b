//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"xfile/internal/fixture"
)

// recordingBase is the folder in which every release is recorded, and so the start of each path in its data.
const recordingBase = "/tmp/xfile-release"

// withRepositoryOf makes a recording's repository the project. Its branch "refactored" is checked out beside it.
func (s *sandbox) withRepositoryOf(r release) *sandbox {
	s.t.Helper()
	s = s.at(filepath.Join(s.base, "project"))
	must(s.t, os.Mkdir(s.root, 0o755))
	s.git("init", "-q", "-b", "main")
	s.withEnv("STREAM=" + r.path("repository.txt")).shell(`git fast-import --quiet <"$STREAM"`)
	s.git("reset", "-q", "--hard")
	s.git("worktree", "add", "-q", s.refactored().root, "refactored")
	return s.forAttempts("")
}

func (s *sandbox) refactored() *sandbox { return s.at(filepath.Join(s.base, "refactored")) }

// restoreHome gives the user a recording's XFILE_HOME, as after a move to another machine.
func (s *sandbox) restoreHome(r release) {
	s.t.Helper()
	home := os.DirFS(r.path("home"))
	must(s.t, fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := r.read(s.t, filepath.Join("home", name))
		if entry.Name() == "attempt.json" {
			content = strings.ReplaceAll(content, recordingBase, s.base)
			s.restoreWorktrees(content)
		}
		fixture.WriteFile(s.t, s.home, name, content)
		return nil
	}))
	// The databases stay byte for byte as the release wrote them, so they must be told of the move.
	s.xfile("project", "relink", filepath.Join(recordingBase, "project"))
}

// restoreWorktrees checks out the branch of an attempt that had not been cleaned up.
func (s *sandbox) restoreWorktrees(record string) {
	s.t.Helper()
	stored := decode[struct {
		Branch    string
		CleanedAt string `json:"cleaned_at"`
		Repos     []struct{ Worktree string }
	}](s.t, record)
	if stored.CleanedAt == "" {
		s.git("worktree", "add", "-q", stored.Repos[0].Worktree, stored.Branch)
	}
}

// joinReleaseTeam keeps the project's tasks in a database of a server from now on.
func (s *sandbox) joinReleaseTeam(server *fixture.Postgres, database string) {
	s.t.Helper()
	const settings = "projects:\n  %s:\n    database_url: %s?connect_timeout=60\n    team_project: shop\n"
	fixture.WriteFile(s.t, s.home, "config.yml", fmt.Sprintf(settings, s.root, server.URL(server.Port, database)))
}

// answers holds JSON values by the question that was asked.
type answers map[string]any

// interview collects an agent's answers, with the paths that they would have in recordingBase.
type interview struct {
	*agent
	base    string
	answers answers
}

func (s *sandbox) interview() *interview {
	s.t.Helper()
	return &interview{s.withEnv("XFILE_NO_DAEMON=1").planner(), s.base, answers{}}
}

// ask calls a tool, and keeps its answer without some members, at whatever depth they are.
func (i *interview) ask(tool string, arguments object, ignored ...string) {
	i.t.Helper()
	answer := decode[any](i.t, strings.ReplaceAll(i.call(tool, arguments), i.base, recordingBase))
	deleteMembers(answer, ignored)
	i.answers[tool+" "+encode(i.t, arguments)] = answer
}

func deleteMembers(value any, names []string) {
	switch value := value.(type) {
	case object:
		for _, name := range names {
			delete(value, name)
		}
		for _, member := range value {
			deleteMembers(member, names)
		}
	case []any:
		for _, item := range value {
			deleteMembers(item, names)
		}
	}
}

// askAboutTasks asks for all that an export holds, so the answers are the same from every kind of storage.
func (s *sandbox) askAboutTasks() answers {
	s.t.Helper()
	// A project's id and its attempts belong to one machine. Warnings and signatures are wording.
	notStored := []string{"project_id", "attempts", "has_in_progress_attempt", "has_merged_attempt", "last_attempt_failed", "executor",
		"warnings", "warning", "signature"}
	i := s.interview()
	ids := i.ids("list_tasks", object{})
	for _, id := range ids {
		for _, tool := range []string{"get_task", "get_task_comments", "get_task_history", "get_task_entities", "get_agent_metadata"} {
			i.ask(tool, object{"task_id": id}, notStored...)
		}
	}
	for _, tool := range []string{"list_tasks", "get_next_tasks", "get_blocked_tasks", "list_snippets"} {
		i.ask(tool, object{}, notStored...)
	}
	i.ask("list_tasks", object{"tags": "backend"}, notStored...)
	i.ask("list_tasks_advanced", object{"deleted": true, "mode": "details"}, notStored...)
	i.ask("search_tasks", object{"search_term": "größe"}, notStored...)
	i.ask("get_task_tree", object{"task_id": epicTask}, notStored...)
	i.ask("list_entities", object{"mode": "details"}, notStored...)
	i.ask("get_entity_tasks", object{"entity_id": 1}, notStored...)

	// Where the code has changed, only the stored fingerprints and evidence can lead a link to it.
	later := s.refactored().interview()
	for _, id := range ids {
		links := callJSON[object](later.agent, "get_task", object{"task_id": id})["links"]
		deleteMembers(links, notStored)
		i.answers[fmt.Sprintf("the links of task %d after the refactoring", id)] = links
	}
	return i.answers
}

// askAboutHome asks for what only the registry and the attempts' records hold.
func (s *sandbox) askAboutHome() answers {
	s.t.Helper()
	// Relinking and asking change these.
	touched := []string{"last_accessed", "updated_at"}
	i := s.interview()
	i.ask("get_usage_stats", object{"days": 36500, "tool_name": "create_task"}, "since", "date_range")
	for _, stored := range xfileJSON[struct{ Items []attempt }](s, "attempt", "list").Items {
		i.ask("get_workspace", stored.args(), "warnings")
	}
	// The list of projects is in the order of their use, so each is asked for by itself.
	projects := callJSON[struct{ Projects []struct{ ID string } }](i.agent, "list_projects", object{}).Projects
	equal(s.t, len(projects), 2)
	for _, project := range projects {
		i.ask("get_project_info", object{"project_id": project.ID}, touched...)
		i.ask("list_repos", object{"project_id": project.ID})
		i.ask("list_tasks", object{"project_id": project.ID})
	}
	return i.answers
}
