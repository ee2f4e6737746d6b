package projects

import (
	"context"
	"fmt"

	"xfile/internal/base/text"
	"xfile/tasks"
)

// LeftBehindNote keeps someone who has joined a team from thinking that their tasks are lost.
// It returns "" unless this machine has tasks of its own beside the team's.
func (p *Project) LeftBehindNote(ctx context.Context) string {
	count, _ := p.LeftBehind(ctx) // it is only advice
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("This machine still has %s of its own, apart from the team project %s. "+
		"To add what the team lacks: xfile task export --local | xfile task import", text.Count(count, "task"), p.Team)
}

// OnTeamServer returns nil for a project whose tasks are on this machine, and does not open that.
func (c *Caller) OnTeamServer(ctx context.Context, path string) (*tasks.Project, error) {
	team, err := c.Tasks.TeamOf(path)
	if err == nil && team.URL == "" {
		return nil, nil
	}
	return c.Tasks.Find(ctx, path)
}
