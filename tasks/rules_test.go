package tasks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestEveryFieldHasAHistory(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.create("First", Change{})
		s.create("Old", Change{})
		change := Change{Title: new("New"), Description: new("Text"), Tags: new("A,b"), Status: new(Blocked), BlockerReason: new("Keys"), Priority: new(Low),
			Assignee: new("kim"), ParentID: new(1), DependsOn: &[]int{1, 1}, References: &[]string{" a.py "}}
		equal(t, s.update(2, change), s.update(2, change))
		equal(t, s.journal(2, History), []string{"created:  > Old", "title: Old > New", "description:  > Text", "tags:  > a b", "blocker_reason:  > Keys",
			"status: todo > blocked", "priority: medium > low", "assignee:  > kim", "parent_task_id:  > 1", "depends_on:  > [1]", `file_references:  > ["a.py"]`})
		equal(t, s.get(2).Version, 2)
	})
}

func TestCyclesAreRefusedAlsoThroughDeletedTasks(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.create("One", Change{})
		s.create("Two", Change{ParentID: new(1), DependsOn: &[]int{1}})
		s.create("Three", Change{ParentID: new(2), DependsOn: &[]int{2}})
		ok(s.Delete(t.Context(), "kim", 2, false))
		before := ok(s.Revision(t.Context()))
		contains(t, refusal(s.Update(t.Context(), "kim", 1, Change{DependsOn: &[]int{3}})), "INVALID_ARGUMENT: depends_on would make a cycle: #1 → #3 → #2 → #1")
		contains(t, refusal(s.Update(t.Context(), "kim", 1, Change{ParentID: new(3)})), "parent_task_id would make a cycle")
		equal(t, ok(s.Revision(t.Context())), before)
		s.update(3, Change{Status: new(Done)})
		equal(t, ok(s.Revision(t.Context())), before+1)
	})
}

func TestOneOfManyClaimsWins(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		s.create("Wanted", Change{})
		results := make([]string, 12)
		var claims sync.WaitGroup
		for i := range results {
			claims.Go(func() { results[i] = refusal(s.Claim(t.Context(), fmt.Sprint("agent", i), 1)) })
		}
		claims.Wait()
		equal(t, s.get(1).Assignee, fmt.Sprint("agent", slices.Index(results, "")))
		equal(t, strings.Count(strings.Join(results, ""), "CONFLICT"), len(results)-1)
	})
}

func TestReopeningEndsAClaimButNotALaterAssignment(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		for assignee, want := range map[string]string{"kim": "", "lee": "lee"} {
			task := s.create("Claimed by kim", Change{})
			ok(s.Claim(t.Context(), "kim", task.ID))
			ok(s.Update(t.Context(), "", task.ID, Change{Assignee: &assignee}))
			reopened := ok(s.Update(t.Context(), "", task.ID, Change{Status: new(Todo)}))
			equal(t, reopened.Assignee, want)
		}
	})
}

func TestAWatcherHearsOfAWrite(t *testing.T) {
	folder, heard := t.TempDir(), make(chan struct{}, 1)
	defer newRegistry(t, folder).Watch(func() {
		select {
		case heard <- struct{}{}:
		default:
		}
	})()
	store{ok(newRegistry(t, folder).Project(t.Context(), "/project")), t}.create("News", Change{})
	<-heard
}

func TestALinkKeepsItsFirstAnchorAndItsLatest(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		s := on.newStore(t)
		version := func(n int) Anchor { return Anchor{Path: "a.py", Name: "f", Fingerprint: fmt.Sprint(n)} }
		task := s.create("Linked", Change{References: &[]string{"a.py::f"}, Anchors: map[string]Anchor{"a.py::f": version(0)}})
		for n := range 7 {
			check(s.AddAnchors(t.Context(), []Link{{Owner{TaskID: 1}, "a.py::f", []Anchor{version(n)}}, {Owner{TaskID: 1}, "gone.py", []Anchor{version(n)}}}))
		}
		equal(t, s.get(1), task)
		task = s.update(1, Change{References: &[]string{"/project/b.py:3", "a.py::f"}})
		equal(t, ok(s.Links(t.Context(), task)), []Link{{Owner{TaskID: 1}, "/project/b.py:3", []Anchor{{Path: "b.py"}}},
			{Owner{TaskID: 1}, "a.py::f", []Anchor{version(0), version(4), version(5), version(6)}}})
		equal(t, len(ok(s.OpenLinks(t.Context(), Clues{Fingerprints: []string{"5"}}))), 1)
		s.update(1, Change{Status: new(Done)})
		equal(t, ok(s.OpenLinks(t.Context(), Clues{Paths: []string{"a.py"}})), nil)
	})
}

func TestReferencesAreReadAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]Reference{
		"a.py": {Path: "a.py"}, " a.py::A.b ": {Path: "a.py", Symbol: "A.b"}, "test_a.py::TestA::test_b": {Path: "test_a.py", Symbol: "TestA.test_b"},
		"a.py:3": {"a.py", "", 3, 3}, "a.py:9-3": {"a.py", "", 3, 9}, "a.go:3:14": {"a.go", "", 3, 3}, "a.py#L3-L9": {"a.py", "", 3, 9},
		`C:\src\a.py:3`: {"C:/src/a.py", "", 3, 3}, "a:b.py": {Path: "a:b.py"},
	} {
		equal(t, ParseReference(written), want)
	}
}

// wander makes a random change, which may be refused.
func (s store) wander(random *rand.Rand, other store) {
	ctx, id := s.t.Context(), func() int { return 1 + random.IntN(12) }
	pick := func(words ...string) *string { return &words[random.IntN(len(words))] }
	switch random.IntN(14) {
	case 0, 1:
		_, _ = s.Create(ctx, Origin{}, Change{Title: pick("red", "green"), DependsOn: new([]int{id()}[:random.IntN(2)])})
	case 2, 3:
		_, _ = s.Update(ctx, "", id(), Change{DependsOn: new([]int{id(), id(), id()}[:random.IntN(4)]), ParentID: new(random.IntN(2) * id())})
	case 4, 5, 6:
		_, _ = s.UpdateAll(ctx, "", []int{id(), id()}[:1+random.IntN(2)], Change{Status: (*Status)(pick("done", "done", "todo", "cancelled", "in_progress"))})
	case 7:
		_, _ = s.Update(ctx, "", id(), Change{Title: pick("red", "green"), Tags: pick("", "a", "a b"), Assignee: pick("", "kim"), Priority: (*Priority)(pick("low", "high"))})
	case 8:
		_, _ = s.Delete(ctx, "", id(), random.IntN(2) == 0)
	case 9, 10:
		_, _ = s.Restore(ctx, "", id())
	case 11:
		_, _ = s.Claim(ctx, "kim", 0)
	case 12:
		_, _ = s.Purge(ctx, "", random.IntN(4))
	case 13:
		s.load(other.export())
	}
}

// checkDerived works out from the tasks alone what the store keeps beside them.
func (s store) checkDerived() {
	live := ok(s.List(s.t.Context(), Filter{})).Items
	all := slices.Concat(live, ok(s.List(s.t.Context(), Filter{Deleted: true})).Items)
	byID := map[int]Task{}
	for _, t := range all {
		byID[t.ID] = t
	}
	cycles := cycleFinder{func(id int) []int { return byID[id].DependsOn }, map[int]bool{}}
	for _, t := range all {
		waiting := 0
		for _, id := range t.DependsOn {
			if needed := byID[id]; needed.ID == 0 || needed.Status != Done && needed.DeletedAt.IsZero() {
				waiting++
			}
		}
		if t.Waiting != waiting || cycles.from(t.ID) != nil || byID[t.ParentID].ID != t.ParentID {
			s.t.Fatalf("%+v waits for %d, among %+v", t, waiting, all)
		}
	}
	for _, c := range []struct {
		Filter
		wanted func(Task) bool
	}{
		{Filter{}, func(Task) bool { return true }},
		{Filter{Ready: true}, func(t Task) bool { return t.Status == Todo && t.Waiting == 0 }},
		{Filter{Statuses: []Status{Todo, InProgress}, Assignee: new("kim")}, func(t Task) bool { return t.Status.IsOpen() && t.Assignee == "kim" }},
		{Filter{Priority: Medium}, func(t Task) bool { return t.Priority == Medium }},
		{Filter{Tags: "b a"}, func(t Task) bool { return t.Tags == "a b" }},
		{Filter{Text: "RED"}, func(t Task) bool { return strings.Contains(t.Title+" "+t.Description, "red") }},
		{Filter{DependsOn: 1}, func(t Task) bool { return slices.Contains(t.DependsOn, 1) }},
	} {
		want := slices.DeleteFunc(slices.Clone(live), func(t Task) bool { return !c.wanted(t) })
		c.Limit = 1
		equal(s.t, ok(s.List(s.t.Context(), c.Filter)), Page[Task]{want[:min(1, len(want))], len(want)})
	}
	equal(s.t, ok(s.Totals(s.t.Context())).Tasks, len(live))
}

func TestWhatIsDerivedStaysRightThroughAnyChanges(t *testing.T) {
	onBoth(t, func(t *testing.T, on system) {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				random, stores := rand.New(rand.NewPCG(seed, 0)), []store{on.newStore(t), on.newStore(t)}
				for range 6 {
					stores[0].create("red", Change{})
				}
				stores[1].load(stores[0].export())
				for step := range 160 {
					if stores[step%2].wander(random, stores[1-step%2]); step%5 == 4 {
						stores[step%2].checkDerived()
					}
				}
			})
		}
	})
}
