// Package ops declares every operation once: its name, set, description and effect, and its typed input and result.
// One dispatcher checks arguments, limits results and recovers from panics, so that the fronts only decode, call and
// encode. The MCP schemas, docs/tools.md and the OpenAPI file all derive from the declarations.
//
// There are no rules here. A handler passes its input to a package in internal/query (an answer about code), in
// internal/work (tasks, projects and attempts) or to package tasks, and puts what comes back into a record.
//
// The files go by subject:
//
//	code_*.go       questions about code, and the hooks
//	task_*.go       tasks, their journals, and entities
//	project_*.go    a project as a whole
//	attempt_*.go    attempts
//	board.go        what only the board asks
//	define.go       how an operation is declared
//	table.go        the list of them all
//	dispatch*.go    the dispatcher
//
// To add a tool:
//
//  1. Write its rules in a package under internal/query or internal/work.
//  2. In the file of its subject, declare its input, whose tags are described at [Parameter], and call define,
//     defineInProject or defineOnAttempt. A Set makes it an MCP tool. Resolve an argument that names a file
//     or a symbol with c.locator(), which also words the errors.
//  3. Add it to the table in table.go, and run "make docs". Every agent pays for the tools of the sets
//     "code" and "tasks", so e2e/tools_test.go limits their size.
//  4. If it needs a route or a command, add that to front/web/routes.go or to front/cli.
//  5. Test it in e2e, and call it in e2e/releaseusage_unix_test.go, so that the next release records its result.
package ops
