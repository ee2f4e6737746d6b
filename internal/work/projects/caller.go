// Package projects works out which project a caller means, and opens its tasks together with the checkout that their
// links are placed in. No task may land in the wrong project, so nothing here falls back on a guess.
//
// It also makes the changes that concern a project as a whole, which must keep the project's attempts in step.
package projects

import (
	"xfile/internal/base/home"
	"xfile/internal/checkout/workspace"
	"xfile/internal/work/attempts"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// Caller is who asks: what they may read, where their tasks are, and where they work.
type Caller struct {
	Access   *workspace.Access
	Tasks    *tasks.Registry
	Attempts *attempts.Manager
	// Author is who the history says made a change.
	Author string
	// Home is the folder whose project is meant if none is named. It is empty unless the user has chosen one.
	Home string
	// Attempt is the id of the one that the caller works in, if any.
	Attempt string
	// Editor is set for a caller that has buffers of its own.
	Editor pins.Code
}

// Project is one project as a caller sees it. It serves one request, and is not safe for concurrent use.
type Project struct {
	*tasks.Project
	Caller *Caller
	// Root is the checkout that the caller means. It is empty if the project's folder is gone.
	Root workspace.Root

	// opened is set once Code has opened the checkout.
	opened *workspace.Place
}

// Open returns a project, with its links placed in a checkout. The caller must close it.
func (c *Caller) Open(project *tasks.Project, root workspace.Root) *Project {
	return &Project{Project: project, Caller: c, Root: root}
}

// OpenInAttempt is Open for the attempt's worktree of the project, or else for the project's own checkout.
func (c *Caller) OpenInAttempt(project *tasks.Project, a *attempts.Attempt) *Project {
	root, found := worktreeOf(a, project.Info.Path)
	if !found {
		root = c.checkoutOf(project.Info.Path)
	}
	return c.Open(project, root)
}

// Code opens the checkout, to place links in it. Its source must not be shown unless the caller's Access allows that.
// The Checkout is nil if the folder is gone, or too broad to index.
func (p *Project) Code() pins.Code {
	editor := p.Caller.Editor
	if editor.Checkout != nil && editor.Checkout.Root == p.Root.Root {
		return editor
	}
	if p.opened == nil {
		if p.Root.Root == "" || home.IsTooBroad(p.Root.Root) {
			return pins.Code{}
		}
		p.opened = new(p.Caller.Access.Workspace.Open(p.Root.Checkout))
	}
	return pins.Code{Checkout: p.opened.Checkout}
}

// Close releases the checkout, if Code has opened it.
func (p *Project) Close() {
	if p.opened != nil {
		p.opened.Release()
	}
}

// CurrentAttempt returns the project's attempt that the caller works in, or has named a folder of. It may be nil.
func (p *Project) CurrentAttempt() *attempts.Attempt {
	a, err := p.Caller.Attempts.Get(p.Caller.Attempt)
	if err != nil {
		a = p.Caller.Attempts.At(p.Root.Root)
	}
	if a == nil || a.ProjectID != p.Info.ID {
		return nil
	}
	return a
}
