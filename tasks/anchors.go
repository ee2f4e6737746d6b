package tasks

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"xfile/tasks/internal/database"
)

// Anchor is what some linked code looked like at one time, in one checkout.
type Anchor struct {
	// Path is relative to the checkout. Name is a qualified name, or empty for a whole file.
	Path string `json:"path"`
	Name string `json:"name,omitempty"`
	Kind string `json:"kind,omitempty"`
	// Fingerprint sums up the code. It is empty if the code was never seen.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Evidence is whatever else helps to find the code again.
	Evidence string `json:"evidence,omitempty"`
}

// Owner is a task or a file entity. The other id is 0.
type Owner struct {
	TaskID   int `json:"task_id,omitempty"`
	EntityID int `json:"entity_id,omitempty"`
}

// Link is a reference to code, with all that is known about that code.
type Link struct {
	Owner
	Reference string `json:"reference"`
	// Anchors has at least one, and the oldest first.
	Anchors []Anchor `json:"anchors"`
}

// TaskLink is a link of a task's own, or of one of its entities.
type TaskLink struct {
	Task Task
	Link
}

// maxVersions is how many anchors a link keeps for one place. Every place keeps its first.
const maxVersions = 4

type anchorRow struct {
	Owner
	reference string
	sequence  int
	Anchor
}

const anchorColumns = "task_id, entity_id, reference, sequence, path, name, kind, fingerprint, evidence"

func (r *anchorRow) fields() []any {
	return []any{&r.TaskID, &r.EntityID, &r.reference, &r.sequence, &r.Path, &r.Name, &r.Kind, &r.Fingerprint, &r.Evidence}
}

// links returns the links that have an anchor that meets a condition, which must hold for all of a link's or none.
func (tx *transaction) links(condition string, args ...any) (links []Link) {
	rows := database.Select(tx.Tx, func(scan database.Scan) (row anchorRow) {
		scan(row.fields()...)
		return row
	}, "SELECT "+anchorColumns+" FROM anchors WHERE project = {project} "+condition, args...)
	slices.SortFunc(rows, func(a, b anchorRow) int {
		return cmp.Or(a.TaskID-b.TaskID, a.EntityID-b.EntityID, strings.Compare(a.reference, b.reference), a.sequence-b.sequence)
	})
	for i, row := range rows {
		if i == 0 || row.Owner != rows[i-1].Owner || row.reference != rows[i-1].reference {
			links = append(links, Link{Owner: row.Owner, Reference: row.reference})
		}
		last := &links[len(links)-1]
		last.Anchors = append(last.Anchors, row.Anchor)
	}
	return links
}

const oneLink = "AND task_id = ? AND entity_id = ? AND reference = ?"

func (tx *transaction) putLink(l Link) {
	tx.Exec("DELETE FROM anchors WHERE project = {project} "+oneLink, l.TaskID, l.EntityID, l.Reference)
	tx.addLink(l)
}

var anchorRows = database.RowsOf("anchors", strings.ReplaceAll(anchorColumns, ",", ""))

func (tx *transaction) addLink(l Link) {
	for i, anchor := range l.Anchors {
		row := anchorRow{l.Owner, l.Reference, i, anchor}
		tx.Insert(anchorRows, row.fields()...)
	}
}

// setReferences gives each new reference a link, and leaves the others their anchors.
func (tx *transaction) setReferences(owner Owner, old, current []string, anchors map[string]Anchor) {
	for _, reference := range old {
		if !slices.Contains(current, reference) {
			tx.putLink(Link{Owner: owner, Reference: reference})
		}
	}
	for _, reference := range current {
		if !slices.Contains(old, reference) {
			tx.putLink(Link{owner, reference, tx.firstAnchors(reference, anchors)})
		}
	}
}

// firstAnchors returns those of a new link: the one that the caller has given, or else a placeholder.
func (tx *transaction) firstAnchors(reference string, given map[string]Anchor) []Anchor {
	return []Anchor{cmp.Or(given[reference], tx.placeholderAnchor(reference))}
}

// placeholderAnchor returns an anchor that has only what the reference says.
func (tx *transaction) placeholderAnchor(reference string) Anchor {
	r := ParseReference(reference)
	for _, root := range tx.knownPaths {
		r.Path = strings.TrimPrefix(r.Path, filepath.ToSlash(root)+"/")
	}
	return Anchor{Path: path.Clean(r.Path), Name: r.Symbol}
}

// appendAnchor returns a copy of anchors with one more as the newest, and without placeholders.
func appendAnchor(anchors []Anchor, added Anchor) []Anchor {
	anchors = slices.DeleteFunc(slices.Clone(anchors), func(a Anchor) bool { return a.Fingerprint == "" })
	anchors = append(anchors, added)
	var versions []int
	for i, a := range anchors {
		if a.Path == added.Path && a.Name == added.Name {
			versions = append(versions, i)
		}
	}
	if len(versions) > maxVersions {
		secondOldest := versions[1]
		return slices.Delete(anchors, secondOldest, secondOldest+1)
	}
	return anchors
}

// addAnchors adds those of a link's anchors that are not stored yet.
func (tx *transaction) addAnchors(l Link) {
	for _, stored := range tx.links(oneLink, l.TaskID, l.EntityID, l.Reference) {
		added := false
		for _, anchor := range l.Anchors {
			isStorable := anchor.Fingerprint != "" && utf8.ValidString(anchor.Path)
			if isStorable && !slices.Contains(stored.Anchors, anchor) {
				stored.Anchors = appendAnchor(stored.Anchors, anchor)
				added = true
			}
		}
		if added {
			tx.putLink(stored)
		}
	}
}

// AddAnchors adds anchors to those links that still exist. Tasks do not count as changed by it.
func (p *Project) AddAnchors(ctx context.Context, links []Link) error {
	_, err := write(ctx, p, "", func(tx *transaction) (none struct{}, err error) {
		for _, l := range links {
			tx.addAnchors(l)
		}
		return none, nil
	})
	return err
}

// Links returns a task's links in the order of its references, and then those of its entities.
func (p *Project) Links(ctx context.Context, t Task) ([]Link, error) {
	return read(ctx, p, func(tx *transaction) ([]Link, error) {
		own := tx.links("AND task_id = ?", t.ID)
		slices.SortFunc(own, func(a, b Link) int {
			return slices.Index(t.References, a.Reference) - slices.Index(t.References, b.Reference)
		})
		ofEntities := tx.links(`AND task_id = 0 AND entity_id IN
			(SELECT entity_id FROM entity_links WHERE project = {project} AND task_id = ? AND deleted_at = 0)`, t.ID)
		return append(own, ofEntities...), nil
	})
}

// AllLinks returns the links of all tasks and entities, deleted or not.
func (p *Project) AllLinks(ctx context.Context) ([]Link, error) {
	return read(ctx, p, func(tx *transaction) ([]Link, error) { return tx.links(""), nil })
}

type linkKey struct {
	Owner
	reference string
}

func (l Link) key() linkKey { return linkKey{l.Owner, l.Reference} }
