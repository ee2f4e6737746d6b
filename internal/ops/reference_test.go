package ops

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var rewrite = flag.Bool("update", false, "write docs/tools.md")

const referenceIntro = `# MCP tools

<!-- Generated from internal/ops. Change it there, and run "make docs". -->

` + "`xfile-mcp --tools SETS`" + ` lists the sets that you name, or ` + "`all`" + `. [Agents](agents.md) has what all tools share:
paths, results and errors. Required arguments are in bold.
`

func reference() string {
	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, set := range Sets() {
		fmt.Fprintf(&page, "\n## Set `%s`", set)
		if slices.Contains(DefaultSets, set) {
			page.WriteString(" (listed by default)")
		}
		page.WriteString("\n")
		for _, op := range InSets([]string{set}) {
			fmt.Fprintf(&page, "\n### %s\n\n%s *%s.*\n", op.Name, op.Description, [...]string{"Reads", "Writes", "Deletes or overwrites"}[op.Effect])
			if len(op.Parameters) > 0 {
				page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
			}
			for _, p := range op.Parameters {
				page.WriteString(referenceRow(p))
			}
		}
	}
	return page.String()
}

func referenceRow(p Parameter) string {
	name, kind, help := "`"+p.Name+"`", p.Type, p.Help
	if p.Required {
		name = "**" + name + "**"
	}
	switch {
	case p.Enum != nil:
		kind = "`" + strings.Join(p.Enum, "`, `") + "`"
	case p.Min != nil && p.Max != nil:
		kind += fmt.Sprintf(", %d to %d", *p.Min, *p.Max)
	}
	if len(p.aliases) > 0 {
		help += " Also accepted as `" + strings.Join(p.aliases, "`, `") + "`."
	}
	return fmt.Sprintf("| %s | %s | %s |\n", name, kind, strings.TrimSpace(help))
}

func TestTheToolReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/tools.md"
	if *rewrite {
		if err := os.WriteFile(path, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != reference() {
		t.Errorf("docs/tools.md is out of date (%v): run make docs", err)
	}
}
