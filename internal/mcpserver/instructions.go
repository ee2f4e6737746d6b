package mcpserver

import (
	"slices"
	"strings"
)

const aboutCode = `xfile knows how this repository's files use each other, from imports, scopes and types. Its answers reflect the disk at the moment of the call.
- To read source code, prefer read_with_context to a plain read: it adds the signatures that those lines use from other files, so you need not open them. Pass path::Class.method to read just one declaration.
- To find where something is declared, prefer find_symbol to grep.
- Before you change, rename or delete a declaration, call query_relationships for its callers, subclasses and tests. Unlike grep, it follows aliases and re-exports, and skips namesakes.
It reports only what it can prove. Still use grep for text, config, docs, and uses through untyped or dynamic values.`

const aboutTasks = `xfile also keeps this project's tasks, for people and agents alike.
- get_next_tasks or claim_task finds work; get_task_context then briefs you on it in one call.
- When you create a task, put the code it concerns in file_references, as path::Class.method. It then shows to whoever reads that code.`

// instructions tell a model when the tools beat its own. Clients cut them at 2 KB.
func instructions(sets []string, knowsProject bool) string {
	var parts []string
	if slices.Contains(sets, "code") {
		parts = append(parts, aboutCode)
	}
	if slices.Contains(sets, "tasks") {
		parts = append(parts, aboutTasks)
	}
	if knowsProject {
		parts = append(parts, "Task tools need no workspace_path or project_id here.")
	} else {
		parts = append(parts, "Task tools need the project's absolute path as workspace_path, or its project_id.")
	}
	return strings.Join(parts, "\n")
}
