//go:build unix

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// killingGit stands in for git. It logs each call, and kills its caller at call number $KILL_AT:
// before it runs, after it has run, or so that it runs late, while a recovery may have begun.
const killingGit = `echo "$*" >> "$CALLS"
count=0
while read -r _; do count=$((count + 1)); done < "$CALLS"
[ "$count" = "$KILL_AT" ] || exec "$GIT" "$@"
case $KILL_WHEN in
before) kill -9 $PPID;;
after) "$GIT" "$@"; kill -9 $PPID;;
during) kill -9 $PPID; sleep 0.5; "$GIT" "$@";;
esac
: > "$CALLS.ended"
`

var (
	writingCall = regexp.MustCompile(`fsmonitor=false (worktree add|add --all|commit |merge --ff-only|update-ref|push)`)
	// idOrTime matches what differs between two runs that got equally far.
	idOrTime = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|\d{4}-\d\d-\d\dT[\d:.]+Z`)
)

// newKillSandbox has no shared process, so that a command does its own work, and its commits have fixed ids.
func newKillSandbox(t *testing.T) *sandbox {
	const date = "2020-01-01T00:00:00Z"
	return newSandbox(t, shop).forAttempts("").withEnv("XFILE_NO_DAEMON=1", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
}

// killAtEachStep runs a subcommand once for each of its git calls, always from the same state, and kills it there.
// A call that only reads leaves the same whether it ran or not, so only one that writes is also tried after and during.
// Each state that a kill leaves goes to verify once.
func (s *sandbox) killAtEachStep(verify func(), arguments ...string) {
	t := s.t
	git, err := exec.LookPath("git")
	must(t, err)
	calls := filepath.Join(s.base, "calls")
	shimmed := s.withProgram("git", killingGit).withEnv("GIT="+git, "CALLS="+calls)
	outside := s.at(s.base)
	outside.shell(`mkdir saved; for folder in project xfile-home remote.git; do [ ! -e $folder ] || cp -Rp $folder saved; done`)
	restore := func() { outside.shell("rm -rf project xfile-home remote.git; cp -Rp saved/* .") }
	state := func() string {
		records := s.shell(`cat "$XFILE_HOME"/attempts/*/*/attempt.json || true`)
		return idOrTime.ReplaceAllString(s.gitState()+records, "")
	}
	untouched := state()

	shimmed.xfile(arguments...)
	steps := strings.Split(strings.TrimSpace(s.read(calls)), "\n")
	verify()
	restore()

	kills, verified := 0, map[string]bool{}
	for i, step := range steps {
		moments := []string{"before"}
		if writingCall.MatchString(step) {
			moments = []string{"before", "after", "during"}
		}
		for _, moment := range moments {
			s.remove(calls)
			s.remove(calls + ".ended")
			shimmed.withEnv(fmt.Sprint("KILL_AT=", i+1), "KILL_WHEN="+moment).xfileFails(-1, arguments...)
			kills++
			if moment == "during" {
				s.xfile("attempt", "list") // it recovers
			}
			eventually(t, true, func() bool { return isThere(calls + ".ended") })
			left := state()
			isNew := !verified[left] || moment == "during"
			if isNew {
				verify()
				verified[left] = true
			}
			if t.Failed() {
				t.Fatalf("that was after a kill %s git %s", moment, step)
			}
			if isNew || left != untouched {
				restore()
			}
		}
	}
	t.Logf("%d git calls, %d kills, %d states", len(steps), kills, len(verified))
}

func TestAKilledStartLeavesAWholeAttemptOrNone(t *testing.T) {
	s := newKillSandbox(t)
	s.xfile("task", "add", "Limit", "--at", "prices.py::total")
	s.at(s.home).write("script1", "echo work > new.txt")
	before := s.gitState()
	s.killAtEachStep(func() {
		listed := xfileJSON[struct{ Items []attempt }](s, "attempt", "list").Items
		if len(listed) > 0 {
			s.xfile("attempt", "logs", "-f", listed[0].ID)
			equal(t, s.read(listed[0].Path+"/new.txt"), "work\n")
			equal(t, s.taskStatus(), "in_progress")
			return
		}
		equal(t, s.taskStatus(), "todo")
		equal(t, s.gitState(), before)
		worktrees, _ := filepath.Glob(filepath.Join(s.home, "worktrees", "*"))
		equal(t, worktrees, nil)
	}, "attempt", "start", "1", "--executor", "script")
}

// finished runs an attempt that leaves one commit and one file that is not committed.
func (s *sandbox) finished() attempt {
	s.xfile("task", "add", "Limit")
	s.at(s.home).write("script1", commits("one.txt", "committed")+"; echo uncommitted > two.txt")
	started := xfileJSON[attempt](s, "attempt", "start", "1", "--executor", "script")
	s.xfile("attempt", "logs", "-f", started.ID)
	return started
}

func TestAKilledMergeIsWhollyMadeOrNotAtAll(t *testing.T) {
	s := newKillSandbox(t)
	done := s.finished()
	s.shell(commits("other.txt", "moved"))
	target := s.git("rev-parse", "main")
	merge := []string{"attempt", "merge", done.ID, "-m", "Two"}
	s.killAtEachStep(func() {
		isMerged := s.git("rev-parse", "main") != target
		equal(t, strings.Contains(s.xfile("attempt", "list"), "merged"), isMerged)
		if !isMerged {
			equal(t, s.taskStatus(), "in_progress")
			s.xfile(merge...)
		}
		equal(t, s.taskStatus(), "done")
		equal(t, s.read("one.txt")+s.read("two.txt")+s.read("other.txt"), "committed\nuncommitted\nmoved\n")
		equal(t, strings.TrimSpace(s.git("rev-list", "--count", "main")), "5")
		equal(t, s.git("status", "--porcelain")+s.at(done.Path).git("status", "--porcelain"), "")
	}, merge...)
}

func TestAKilledPushIsOnRecordIfItWasMade(t *testing.T) {
	s := newKillSandbox(t)
	remote := s.at(s.path("../remote.git"))
	s.git("init", "-q", "--bare", remote.root)
	s.git("remote", "add", "origin", remote.root)
	done := s.finished()
	s.xfile("attempt", "push", done.ID)
	s.killAtEachStep(func() {
		s.xfile("attempt", "list")
		// Force replaces only what xfile knows that it has pushed.
		s.at(done.Path).git("commit", "-q", "--amend", "-m", "Reworded")
		s.xfile("attempt", "push", done.ID, "--force", "-m", "Two")
		equal(t, remote.git("rev-parse", done.Branch), s.git("rev-parse", done.Branch))
		contains(t, remote.git("ls-tree", done.Branch), "one.txt", "two.txt")
		equal(t, s.at(done.Path).git("status", "--porcelain"), "")
	}, "attempt", "push", done.ID, "-m", "Two")
}
