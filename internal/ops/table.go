// Package ops declares every operation once: its name, set, description, effect and
// typed input. One dispatcher checks arguments, limits results and recovers from panics,
// so that the fronts only decode, call and encode.
package ops

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Effect is what an operation does to the user's data. Caches do not count.
type Effect uint8

// The effects, mildest first.
const (
	Reads Effect = iota
	Writes
	Destroys
)

// Operation is one thing that xfile can be asked to do.
type Operation struct {
	Name, Description string
	// Set is the MCP tool set that lists it. Without one, it is only for the command line and the board.
	Set    string
	Effect Effect
	// Prominent operations should be visible to a model without a search for tools.
	Prominent bool
	// Outward operations reach beyond this machine, or run an agent that may.
	Outward    bool
	Parameters []Parameter
	// Result is the type of its record, or string.
	Result reflect.Type

	input reflect.Type
	run   func(context.Context, *Call, any) (any, error)
}

// define ties an operation to its function, which returns a string or a record.
func define[In, Out any](op Operation, run func(context.Context, *Call, In) (Out, error)) *Operation {
	op.input, op.Result = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	op.Parameters = parametersOf(op.input)
	op.run = func(ctx context.Context, call *Call, input any) (any, error) { return run(ctx, call, input.(In)) }
	return &op
}

var table = []*Operation{
	readWithContext, queryRelationships, findSymbol, checkChanges, exportGraph,
	createTask, updateTask, getTask, listTasks, searchTasks, deleteTask, restoreTask, getTaskTree, getNextTasks, getBlockedTasks,
	claimTask, addTaskComment, getTaskComments, getTaskContext, listProjects,
	listTasksAdvanced, bulkUpdateTasks, assignTask, getTaskRelationships, getTaskHistory, addAgentMetadata, getAgentMetadata, setSnippet, listSnippets,
	createEntity, updateEntity, getEntity, listEntities, searchEntities, deleteEntity, linkEntityToTask, unlinkEntityFromTask, getTaskEntities, getEntityTasks,
	getProjectInfo, setProjectName, cleanupDeletedTasks, validateTaskWorkspace, auditWorkspaceIntegrity, getUsageStats,
	listRepos, startWorkspaceSession, getWorkspace, stopWorkspaceSession, mergeWorkspace, pushWorkspaceBranch,
	createWorkspacePR, getWorkspacePRStatus, refreshWorkspacePRStatus, getContext,
	listAttempts, followUpAttempt, runDevScript, attemptLog, attemptDiff, cleanAttempts, editRepos,
	indexCheckout, browseTasks, describeTask, linkTask, exportTasks, importTasks, configureProject, relinkProject, deleteProject,
	answerHook, beginTurn, checkTurn, contextStats,
	backUpProject, listBackups, restoreProject, repairProject, setProjectAside,
	getSession, selectTasks, getBoard, getTaskPage, mapFile, findCode, followProject, readAttemptLog, readAttemptDiff, listExecutors, listContainers,
}

// Sets returns the names of the MCP tool sets.
func Sets() (sets []string) {
	for _, op := range table {
		if op.Set != "" && !slices.Contains(sets, op.Set) {
			sets = append(sets, op.Set)
		}
	}
	return sets
}

// DefaultSets are listed unless the user chooses others.
var DefaultSets = []string{"code", "tasks"}

// ParseSets reads a comma-separated list of sets, or "all".
func ParseSets(list string) (sets []string, err error) {
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		switch name = strings.TrimSpace(name); {
		case name == "all":
			sets = append(sets, Sets()...)
		case slices.Contains(Sets(), name):
			sets = append(sets, name)
		default:
			return nil, fmt.Errorf("there is no tool set %q: choose from %s, or all", name, strings.Join(Sets(), ", "))
		}
	}
	return sets, nil
}

// InSets returns the operations of some tool sets.
func InSets(sets []string) []*Operation {
	return slices.DeleteFunc(slices.Clone(table), func(op *Operation) bool { return !slices.Contains(sets, op.Set) })
}

// Named returns an operation, or nil.
func Named(name string) *Operation {
	if i := slices.IndexFunc(table, func(op *Operation) bool { return op.Name == name }); i >= 0 {
		return table[i]
	}
	return nil
}
