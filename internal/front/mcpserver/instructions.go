package mcpserver

import (
	"fmt"
	"slices"
	"strings"
)

const aboutCode = `xfile knows how this repository's files use each other, from imports, scopes and types. Its answers reflect the disk at the moment of the call.
%s
- To find where something is declared, prefer find_symbol to grep.
- Before you change, rename or delete a declaration, call query_relationships for its callers, subclasses and tests. Unlike grep, it follows aliases and re-exports, and skips namesakes.
- After editing, call check_changes: it lists the uses that your edits broke, and the tests to run.
It reports only what it can prove. What could hide a user or a break is under "unseen": look at those places before you trust an empty answer.`

const aboutReading = `- To read source code, prefer read_with_context to a plain read: it adds the signatures that those lines use from other files, so you need not open them. Pass path::Class.method to read just one declaration.`

const aboutReadingWithHooks = `- Read files with your own Read tool. xfile's hook then adds the signatures that those lines use from other files, so you need not open them, and after an edit it names the uses that broke. Do not read the same file again with read_with_context; use that only for one declaration, as path::Class.method.`

const aboutTasks = `xfile also keeps this project's tasks, for people and agents alike.
- get_next_tasks or claim_task finds work; get_task_context then briefs you on it in one call.
- When you create a task, put the code it concerns in file_references, as path::Class.method. It then shows to whoever reads that code.`

// instructions tell a model when the tools beat its own. Clients cut them at 2 KB.
func instructions(options Options, knowsProject bool) string {
	var parts []string
	if slices.Contains(options.Sets, "code") {
		reading := aboutReading
		if options.Hooks {
			reading = aboutReadingWithHooks
		}
		parts = append(parts, fmt.Sprintf(aboutCode, reading))
	}
	if slices.Contains(options.Sets, "tasks") {
		parts = append(parts, aboutTasks)
	}
	if knowsProject {
		parts = append(parts, "Task tools need no workspace_path or project_id here.")
	} else {
		parts = append(parts, "Task tools need the project's absolute path as workspace_path, or its project_id.")
	}
	return strings.Join(parts, "\n")
}
