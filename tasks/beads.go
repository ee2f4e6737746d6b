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
var knownBeadFields = strings.Fields(`_type id title description design notes status assignee acceptance_criteria priority
	issue_type labels created_by created_at updated_at closed_at deleted_at close_reason dependencies comments
	dependency_count dependent_count comment_count content_hash`)

// emptyJSON has the values whose loss is not worth a note.
var emptyJSON = []string{"null", `""`, "0", "false", "[]", "{}"}

func readBeads(records []record) (*archive, error) {
	a := &archive{header: header{Format: "beads"}, labels: map[int]string{}}
	beads, err := a.decodeBeads(records)
	if err != nil {
		return nil, err
	}
	// Their ids are texts, so they are numbered by age.
	slices.SortStableFunc(beads, func(x, y *bead) int { return parseTime(x.CreatedAt).Compare(parseTime(y.CreatedAt)) })
	ids := map[string]int{}
	for i, b := range beads {
		ids[b.ID] = i + 1
		a.labels[i+1] = shortName(b.ID)
	}
	for _, b := range beads {
		if err := a.addBead(b, ids); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// decodeBeads returns the latest version of each issue, and notes what it leaves out.
func (a *archive) decodeBeads(records []record) (beads []*bead, err error) {
	positions := map[string]int{}
	unknownFields := map[string]int{}
	for _, r := range records {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(r.json, &members) // it is an object
		b := &bead{}
		_ = json.Unmarshal(members["_type"], &b.Kind) // an issue need not have one
		if b.Kind != "" && b.Kind != "issue" {
			a.note("line %d was left out: it is a %s, not an issue", r.line, text.Shorten(b.Kind, 80))
			continue
		}
		if err := json.Unmarshal(r.json, b); err != nil {
			return nil, r.errorAtLine(err)
		}
		if b.ID == "" {
			return nil, r.errorAtLine(errors.New("this is neither the start of an xfile export nor a beads issue, which has an id"))
		}
		if i, isRepeated := positions[b.ID]; isRepeated {
			a.note("%s is in the file twice; the later version was taken", b.ID)
			if parseTime(beads[i].UpdatedAt).After(parseTime(b.UpdatedAt)) {
				continue
			}
			beads[i] = b
		} else {
			positions[b.ID] = len(beads)
			beads = append(beads, b)
		}
		for name, value := range members {
			isKnown := slices.Contains(knownBeadFields, strings.ToLower(name))
			if !isKnown && !slices.Contains(emptyJSON, string(value)) {
				unknownFields[name]++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unknownFields)) {
		a.note("the field %s was left out (%s)", text.Shorten(name, 80), text.Count(unknownFields[name], "issue"))
	}
	return beads, nil
}

func (a *archive) addBead(b *bead, ids map[string]int) error {
	label := a.labels[ids[b.ID]]
	t := Task{
		ID:          ids[b.ID],
		UID:         stableUID("beads", b.ID, parseTime(b.CreatedAt).Unix()),
		Title:       b.Title,
		Description: b.text(),
		Priority:    b.priority(),
		Assignee:    b.Assignee,
		Origin:      Origin{CreatedBy: b.CreatedBy},
	}
	t.CreatedAt = a.timeOr(label, b.CreatedAt, unknownTime)
	t.UpdatedAt = a.timeOr(label, b.UpdatedAt, t.CreatedAt)
	for _, name := range b.Labels {
		t.Tags += " " + strings.Join(strings.Fields(name), "-")
	}
	if b.IssueType != "" && !strings.EqualFold(b.IssueType, "task") {
		t.Tags += " type:" + b.IssueType
	}
	a.setBeadStatus(b, &t)
	a.addBeadEdges(b, &t, ids)
	for _, c := range b.Comments {
		at := a.timeOr(label, c.CreatedAt, t.UpdatedAt)
		identity := c.Author + timeText(parseTime(c.CreatedAt))
		a.comment(&t, c.Author, c.Text, at, identity)
	}
	if b.CloseReason != "" {
		a.comment(&t, importer, "Closed: "+b.CloseReason, cmp.Or(t.CompletedAt, t.UpdatedAt), "close_reason")
	}
	return a.addForeign(label, t)
}

func (a *archive) setBeadStatus(b *bead, t *Task) {
	label := a.labels[t.ID]
	status := strings.ToLower(strings.TrimSpace(b.Status))
	status = strings.NewReplacer("-", "_", " ", "_").Replace(status)
	switch status {
	case "open", "":
		t.Status = Todo
	case "in_progress", "in_review", "blocked":
		t.Status = Status(status)
	case "deferred":
		t.Status = Blocked
		t.BlockerReason = "Deferred in beads"
	case "closed":
		t.Status = Done
		t.CompletedAt = a.timeOr(label, b.ClosedAt, t.UpdatedAt)
	case "tombstone":
		t.Status = Cancelled
		t.DeletedAt = a.timeOr(label, b.DeletedAt, t.UpdatedAt)
	default:
		t.Status = Todo
		t.Tags += " status:" + status
		a.note("%s has the status %q, and became todo with that as a tag", label, text.Shorten(b.Status, 80))
	}
}

// unknownTime is the same in every import, so that none looks newer than another.
var unknownTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (a *archive) addBeadEdges(b *bead, t *Task, ids map[string]int) {
	var others []string
	for _, d := range b.Dependencies {
		target := ids[strings.TrimSpace(d.On)]
		kind := fold(cmp.Or(strings.TrimSpace(d.Type), "blocks"))
		switch {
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
	addSection := func(heading, content string) {
		if content != "" {
			all = strings.TrimLeft(all+"\n\n## "+heading+"\n\n"+content, "\n")
		}
	}
	addSection("Design", b.Design)
	addSection("Acceptance criteria", b.Acceptance)
	addSection("Notes", b.Notes)
	return all
}

func (b *bead) priority() Priority {
	level, err := b.Priority.Float64()
	switch {
	case err == nil && level < 2:
		return High
	case level > 2:
		return Low
	}
	return Medium
}
