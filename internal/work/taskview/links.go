package taskview

import (
	"context"
	"fmt"

	"xfile/graph"
	"xfile/internal/work/pins"
	"xfile/internal/work/projects"
	"xfile/tasks"
)

// CodeLink is where a link stands in the caller's checkout.
type CodeLink struct {
	Reference string  `json:"reference"`
	Path      string  `json:"path"`
	Line      int     `json:"line"`
	Symbol    *string `json:"symbol"`
	// Namespace is set if another symbol of the file has the same name.
	Namespace graph.Namespace `json:"namespace,omitempty"`
	State     pins.State      `json:"state"`
	Signature string          `json:"signature,omitempty"`
	// EntityID is set if the link is that of a file entity.
	EntityID int `json:"entity_id,omitempty"`

	Pin pins.Pin `json:"-"`
}

// String says where a link is, and what became of it.
func (l CodeLink) String() string {
	switch l.State {
	case pins.Lost:
		return l.Reference + " (lost)"
	case pins.Moved:
		return l.place() + " (moved from " + l.Reference + ")"
	}
	return l.place()
}

func (l CodeLink) place() string {
	switch {
	case l.Namespace != "":
		return fmt.Sprintf("%s:%d %s@%s", l.Path, l.Line, *l.Symbol, l.Namespace)
	case l.Symbol != nil:
		return fmt.Sprintf("%s:%d %s", l.Path, l.Line, *l.Symbol)
	case l.Line == 1: // as for a whole file
		return l.Path
	}
	return fmt.Sprintf("%s:%d", l.Path, l.Line)
}

// LinksOf places a task's links, with those of its file entities.
func LinksOf(ctx context.Context, p *projects.Project, task tasks.Task) ([]CodeLink, error) {
	links, err := p.Links(ctx, task)
	if err != nil {
		return nil, err
	}
	placed := []CodeLink{}
	if len(links) == 0 { // the checkout need not be opened
		return placed, nil
	}
	places, err := p.Code().Place(ctx, links)
	for i, pin := range places {
		placed = append(placed, codeLinkAt(pin, links[i]))
	}
	return placed, err
}

func codeLinkAt(pin pins.Pin, link tasks.Link) CodeLink {
	placed := CodeLink{Reference: link.Reference, Path: pin.Path, Line: pin.Line, State: pin.State, EntityID: link.EntityID, Pin: pin}
	if pin.Name != "" {
		name, namespace := graph.SplitName(pin.Name)
		placed.Symbol = &name
		placed.Namespace = namespace
	}
	if pin.Symbol != nil {
		placed.Signature = pin.Symbol.Signature
	}
	return placed
}
