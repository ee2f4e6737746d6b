//go:build unix

package e2e

import (
	"net/http"
	"strings"
	"testing"
)

const conflictText = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main\n"

func TestAnUnresolvedConflictDoesNotLeaveTheAttempt(t *testing.T) {
	s := newSandbox(t, shop+"-- notes.txt --\nfirst\n-- .gitattributes --\n*.lock -diff\n").forAttempts("").withForge()
	a := s.planner()
	done := s.work(a, "Note", "echo ours > notes.txt; git commit -qam Ours")
	s.xfile("attempt", "push", done.ID)
	s.write("notes.txt", "theirs\n")
	s.commit()
	inside := s.at(done.Path)
	inside.git("tag", "ours")

	for _, c := range []struct{ script, says, ending string }{
		{"! git merge main", "unresolved conflict in project: notes.txt", ""},
		{"! git merge main; git add -A", "git merge is in progress", ""},
		{"! git merge main; git commit -qam Merged", "conflict markers in project: notes.txt:1", ""},
		{"! git merge --squash main; git add -A", "conflict markers", ""},
		{"! git merge main; sed -i.old 1,3d notes.txt; git commit -qam Half; rm *.old", "notes.txt:2", ""},
		{"! git cherry-pick main; echo both > notes.txt; git add -A", "git cherry-pick is in progress", ""},
		{"git revert --no-commit HEAD", "git revert is in progress", ""},
		{"! git rebase main", "git rebase --continue", "git rebase --abort"},
		{"! git format-patch -1 --stdout main | git am", "git am is in progress", "git am --abort"},
		{"printf '" + conflictText + "' > deps.lock; git add -A; git commit -qm Lock", "deps.lock:1", ""},
	} {
		inside.shell(c.script)
		for _, command := range []string{"merge", "push", "pr"} {
			contains(t, s.refuses(command, done.ID, "-m", "Resolved"), c.says)
		}
		contains(t, s.refuses("push", done.ID), c.says)
		a.call("get_workspace", done.args())
		inside.shell(c.ending + "\ngit reset -q --hard ours")
	}
	equal(t, a.task(done.TaskID).Status, "in_progress")

	inside.shell("! git merge main; git commit -qam Merged; git push -q origin HEAD; echo both > notes.txt; git commit -qam Resolved")
	contains(t, a.fails("MERGE_CONFLICT", "create_workspace_pr", done.args()).Error.Message, "notes.txt:1")
	s.xfile("attempt", "pr", done.ID)
	s.xfile("attempt", "merge", done.ID)
	equal(t, s.read("notes.txt"), "both\n")
}

func TestTextThatOnlyLooksLikeAConflictIsMerged(t *testing.T) {
	s := newSandbox(t, shop+"-- edited.txt --\n"+conflictText+"-- moved.txt --\n"+conflictText+"The end\n").forAttempts("")
	done := s.work(s.planner(), "Document", `printf 'Heading\n=======\n\nSection\n>>>>>>>\n' > guide.rst
echo More >> edited.txt; git mv moved.txt renamed.txt`)
	s.write("gained.txt", strings.ReplaceAll(conflictText, "main", "other"))
	s.commit()
	inside := s.at(done.Path)
	inside.write("gained.txt", s.read("gained.txt"))
	inside.write("lesson.md", "A conflict looks so:\n"+conflictText)

	said := s.refuses("merge", done.ID, "-m", "Document")
	contains(t, said, "project: lesson.md:2\n", "conflict-marker-size=32")
	inside.write(".gitattributes", "lesson.md conflict-marker-size=32\n")
	s.xfile("attempt", "merge", done.ID, "-m", "Document")
	contains(t, s.read("lesson.md")+s.read("guide.rst"), conflictText, "Heading")
}

func TestAMergeWaitsForWhatGitIsDoingToItsTarget(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	a := s.planner()
	done := s.work(a, "Limit", "echo 'LIMIT = 9' > limits.py")
	s.shell("git switch -qc side; " + commits("notes.txt", "side") + "; git switch -q main; " +
		commits("notes.txt", "main") + "; " + commits("a.txt", "a") + "; " + commits("a.txt", "b"))
	check := func(where *sandbox) {
		for _, c := range []struct{ script, operation, ending string }{
			{"! git rebase --merge side", "rebase", "git rebase --abort"},
			{"! git rebase --apply side", "rebase", "git rebase --abort"},
			{"git merge --no-commit --strategy=ours side", "merge", "git merge --abort"},
			{"! git cherry-pick side; git checkout HEAD notes.txt", "cherry-pick", "git cherry-pick --abort"},
			{"git bisect start main main~3", "bisect", "git bisect reset"},
			{"git switch -qC stacked; ! git rebase --update-refs side", "rebase", "git rebase --abort; git switch -q main"},
		} {
			where.shell(c.script)
			contains(t, s.refuses("merge", done.ID, "-m", "Limit"), "git "+c.operation+" is in progress on the target main", where.root)
			where.shell(c.ending)
		}
	}
	check(s)
	s.git("switch", "-q", "--detach")
	linked := s.at(s.path("../linked"))
	s.git("worktree", "add", "-q", linked.root, "main")
	check(linked)
	equal(t, a.task(done.TaskID).Status, "in_progress")

	s.shell("git switch -q side; ! git rebase main") // a rebase of another branch is no obstacle
	s.xfile("attempt", "merge", done.ID, "-m", "Limit")
	contains(t, linked.read("limits.py"), "LIMIT")
}

func TestALateRefusalTakesBackTheCommitAndThePush(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("").withForge()
	a := s.planner()
	done := s.work(a, "Limit", "echo staged >> cart.py; git add cart.py; echo unstaged >> cart.py; echo new > new.txt")
	withHook := func(path, script string, refused func()) {
		s.write(path, "#!/bin/sh\n"+script)
		s.shell("chmod +x " + path)
		refused()
		s.remove(path)
	}
	withHook(".git/hooks/pre-commit", "echo The linter objects; exit 1", func() {
		for _, command := range []string{"merge", "push", "pr"} {
			contains(t, s.refuses(command, done.ID, "-m", "Limit"), "The linter objects")
		}
	})
	withHook("../remote.git/hooks/pre-receive", "exit 1", func() {
		for _, command := range []string{"push", "pr"} {
			contains(t, s.refuses(command, done.ID, "-m", "Limit"), "the remote rejected")
		}
	})
	s.write("new.txt", "mine\n")
	contains(t, s.refuses("merge", done.ID, "-m", "Limit"), "would overwrite untracked files", "new.txt")
	s.remove("new.txt")
	s.write(".git/index.lock", "")
	contains(t, s.refuses("merge", done.ID, "-m", "Limit"), "index.lock")
	s.remove(".git/index.lock")

	github := newStandIn(t)
	s.git("remote", "set-url", "origin", github.URL+"/dev/shop.git")
	s = s.withProgram("gh", "exit 1")
	contains(t, s.refuses("pr", done.ID, "-m", "Limit"), "no token")
	s = s.withEnv("GH_HOST=" + github.Listener.Addr().String())
	github.answer(replies(http.StatusUnauthorized, `{"message":"Bad credentials"}`))
	contains(t, s.refuses("pr", done.ID, "-m", "Limit"), "Bad credentials")
	github.answer(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			replies(http.StatusUnprocessableEntity, `{"message":"No such base"}`)(w, r)
		}
	})
	contains(t, s.refuses("pr", done.ID, "-m", "Limit"), "No such base")
	s.xfile("attempt", "push", done.ID, "-m", "Limit")
	s.at(done.Path).write("more.txt", "more\n")
	contains(t, s.refuses("pr", done.ID, "-m", "More"), "No such base")
	equal(t, a.task(done.TaskID).Status, "in_progress")
}

func TestOneRepositorysRefusalLeavesTheOtherAlone(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("")
	web := s.otherProject("web", "-- app.js --\nexport const a = 1\n")
	a := s.planner()
	id := s.scripted(a, "Both", "echo a > project/new.txt; echo b > web/new.txt")
	s.xfile("project", "repos", "add", web.root)
	repos := []object{{"repo_id": "project"}, {"repo_id": "web"}}
	done := a.await(s.start(a, object{"task_id": id, "executor": "script", "repos": repos}), "finished")
	web.write("new.txt", "mine\n")
	contains(t, s.refuses("merge", done.ID, "-m", "Both"), "would overwrite")

	s.shell("rm ../web/new.txt; mv ../web ../site")
	contains(t, s.refuses("merge", done.ID, "-m", "Both"), "no longer at "+web.root, "project repos add")
	s.xfile("project", "repos", "add", s.path("../site"))
	s.xfile("attempt", "merge", done.ID, "-m", "Both")
	equal(t, s.read("new.txt")+s.read("../site/new.txt"), "a\nb\n")
}

func TestARepositoryInsideAWorktreeIsNeitherLinkedNorCleanedAway(t *testing.T) {
	s := newSandbox(t, shop).forAttempts("").withForge()
	a := s.planner()
	const nested = "git init -q tool; cd tool; echo precious > main.c; "
	done := s.work(a, "Scaffold", nested)
	inside := s.at(done.Path)
	for _, script := range []string{"", "cd tool; " + commits("main.c", "more"), "git add -A; git commit -qm Tool", "rm -rf tool/.git"} {
		inside.shell(script)
		for _, command := range []string{"merge", "push", "pr"} {
			contains(t, s.refuses(command, done.ID, "-m", "Tool"), "tool in project is a nested git repository")
		}
	}
	inside.git("push", "-q", "origin", "HEAD")
	contains(t, s.xfile("attempt", "clean", done.ID), "kept", "only an empty link")
	inside.git("rm", "--cached", "--ignore-unmatch", "tool")
	s.xfile("attempt", "merge", done.ID, "-m", "Tool")
	contains(t, s.read("tool/main.c"), "precious")

	ignored := s.work(a, "Ignored", "echo extra > .gitignore; git init -q extra; cd extra; "+commits("main.c", "precious"))
	s.xfile("attempt", "merge", ignored.ID, "-m", "Ignore")
	contains(t, s.xfile("attempt", "clean", ignored.ID), "kept", "extra has work that is not pushed")

	library := s.otherProject("library", "-- lib.py --\nA = 1\n")
	addSubmodule := "git -c protocol.file.allow=always submodule -q add " + library.root + " lib"
	module := s.work(a, "Submodule", addSubmodule+"; cd lib; "+commits("lib.py", "B = 2"))
	contains(t, s.refuses("merge", module.ID, "-m", "Library"), "the submodule lib", "Push that commit")
	s.at(module.Path).shell("cd lib; git push -q origin HEAD:refs/heads/work")
	s.xfile("attempt", "merge", module.ID, "-m", "Library")
	contains(t, s.git("ls-tree", "main", "lib"), strings.TrimSpace(library.git("rev-parse", "work")))
}
