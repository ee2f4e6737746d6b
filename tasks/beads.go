package tasks

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/text"
)

type bead struct {
	Kind                                                    string `json:"_type"`
	ID, Title, Description, Design, Notes, Status, Assignee string
	Acceptance                                              string `json:"acceptance_criteria"`
	Priority                                                json.Number
	IssueType                                               string `json:"issue_type"`
	Labels                                                  []string
	CreatedBy                                               string `json:"created_by"`
	CreatedAt                                               string `json:"created_at"`
	UpdatedAt                                               string `json:"updated_at"`
	ClosedAt                                                string `json:"closed_at"`
	DeletedAt                                               string `json:"deleted_at"`
	CloseReason                                             string `json:"close_reason"`
	Dependencies                                            []struct {
		On   string `json:"depends_on_id"`
		Type string
	}
	Comments []struct {
		Author, Text string
		CreatedAt    string `json:"created_at"`
	}
}

// The fields of a bead that are carried over, or that only repeat others.
var knownBeadFields = strings.Fields(`_type id title description design notes status assignee acceptance_criteria priority issue_type labels
	created_by created_at updated_at closed_at deleted_at close_reason dependencies comments dependency_count dependent_count comment_count content_hash`)

func readBeads(records []record) (*archive, error) {
	a := &archive{header: header{Format: "beads"}, labels: map[int]string{}}
	beads, unknown := map[string]*bead{}, map[string]int{}
	var order []string
	for _, r := range records {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(r.json, &members) // it is an object
		b := &bead{}
		if _ = json.Unmarshal(members["_type"], &b.Kind); b.Kind != "" && b.Kind != "issue" {
			a.note("line %d was left out: it is a %s, not an issue", r.line, text.Shorten(b.Kind, 80))
			continue
		}
		if err := json.Unmarshal(r.json, b); err != nil || b.ID == "" {
			return nil, r.errorAtLine(cmp.Or(err, errors.New("this is neither the start of an xfile export nor a beads issue, which has an id")))
		}
		if earlier := beads[b.ID]; earlier == nil {
			order = append(order, b.ID)
		} else if a.note("%s is in the file twice; the later version was taken", b.ID); parseTime(earlier.UpdatedAt).After(parseTime(b.UpdatedAt)) {
			continue
		}
		beads[b.ID] = b
		for name, value := range members {
			if !slices.Contains(knownBeadFields, strings.ToLower(name)) && !slices.Contains([]string{"null", `""`, "0", "false", "[]", "{}"}, string(value)) {
				unknown[name]++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		a.note("the field %s was left out (%s)", text.Shorten(name, 80), text.Count(unknown[name], "issue"))
	}
	slices.SortStableFunc(order, func(x, y string) int { return parseTime(beads[x].CreatedAt).Compare(parseTime(beads[y].CreatedAt)) })
	ids := map[string]int{}
	for i, id := range order {
		ids[id], a.labels[i+1] = i+1, shortName(id)
	}
	for _, id := range order {
		if err := a.addBead(beads[id], ids); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func (a *archive) addBead(b *bead, ids map[string]int) error {
	label := a.labels[ids[b.ID]]
	t := Task{ID: ids[b.ID], UID: stableUID("beads", b.ID, parseTime(b.CreatedAt).Unix()), Title: b.Title, Description: b.text(), Priority: b.priority(),
		Assignee: b.Assignee, Origin: Origin{CreatedBy: b.CreatedBy}}
	t.CreatedAt = a.timeOr(label, b.CreatedAt, unknownTime)
	t.UpdatedAt = a.timeOr(label, b.UpdatedAt, t.CreatedAt)
	for _, name := range b.Labels {
		t.Tags += " " + strings.Join(strings.Fields(name), "-")
	}
	if b.IssueType != "" && !strings.EqualFold(b.IssueType, "task") {
		t.Tags += " type:" + b.IssueType
	}
	switch status := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(b.Status))); status {
	case "open", "":
		t.Status = Todo
	case "in_progress", "in_review", "blocked":
		t.Status = Status(status)
	case "deferred":
		t.Status, t.BlockerReason = Blocked, "Deferred in beads"
	case "closed":
		t.Status, t.CompletedAt = Done, a.timeOr(label, b.ClosedAt, t.UpdatedAt)
	case "tombstone":
		t.Status, t.DeletedAt = Cancelled, a.timeOr(label, b.DeletedAt, t.UpdatedAt)
	default:
		t.Status, t.Tags = Todo, t.Tags+" status:"+status
		a.note("%s has the status %q, and became todo with that as a tag", label, text.Shorten(b.Status, 80))
	}
	a.addBeadEdges(b, &t, ids)
	for _, c := range b.Comments {
		a.comment(&t, c.Author, c.Text, a.timeOr(label, c.CreatedAt, t.UpdatedAt), c.Author+timeText(parseTime(c.CreatedAt)))
	}
	if b.CloseReason != "" {
		a.comment(&t, importer, "Closed: "+b.CloseReason, cmp.Or(t.CompletedAt, t.UpdatedAt), "close_reason")
	}
	return a.addForeign(label, t)
}

// unknownTime is the same in every import, so that none looks newer than another.
var unknownTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (a *archive) addBeadEdges(b *bead, t *Task, ids map[string]int) {
	var others []string
	for _, d := range b.Dependencies {
		switch target, kind := ids[strings.TrimSpace(d.On)], fold(cmp.Or(strings.TrimSpace(d.Type), "blocks")); {
		case target != 0 && kind == "blocks":
			t.DependsOn = append(t.DependsOn, target)
		case target != 0 && kind == "parent-child" && t.ParentID == 0:
			t.ParentID = target
		case target == 0:
			others = append(others, shortName(kind+" "+d.On)+" (not in the file)")
		default:
			others = append(others, shortName(kind+" "+d.On))
		}
	}
	if len(others) > 0 {
		a.note("%s has relations that are now only a comment: %s", a.labels[t.ID], strings.Join(others, ", "))
		a.keepAsComment(t, "Relations in beads", strings.Join(others, "\n"))
	}
}

func (b *bead) text() string {
	all := b.Description
	for _, part := range [][2]string{{"Design", b.Design}, {"Acceptance criteria", b.Acceptance}, {"Notes", b.Notes}} {
		if part[1] != "" {
			all = strings.TrimLeft(all+"\n\n## "+part[0]+"\n\n"+part[1], "\n")
		}
	}
	return all
}

func (b *bead) priority() Priority {
	switch level, err := b.Priority.Float64(); {
	case err == nil && level < 2:
		return High
	case level > 2:
		return Low
	}
	return Medium
}
