package ops

import (
	"fmt"
	"slices"
	"strings"
)

// table has every operation. The tools are listed to clients in this order.
var table = []*Operation{
	// The set "code".
	readWithContext, queryRelationships, findSymbol, checkChanges, exportGraph,
	// The set "tasks".
	createTask, updateTask, getTask, listTasks, searchTasks, deleteTask, restoreTask, getTaskTree, getNextTasks, getBlockedTasks,
	claimTask, addTaskComment, getTaskComments, getTaskContext, listProjects,
	// The set "planning".
	listTasksAdvanced, bulkUpdateTasks, assignTask, getTaskRelationships, getTaskHistory, addAgentMetadata, getAgentMetadata,
	setSnippet, listSnippets,
	// The set "entities".
	createEntity, updateEntity, getEntity, listEntities, searchEntities, deleteEntity, linkEntityToTask, unlinkEntityFromTask,
	getTaskEntities, getEntityTasks,
	// The set "admin".
	getProjectInfo, setProjectName, cleanupDeletedTasks, validateTaskWorkspace, auditWorkspaceIntegrity, getUsageStats,
	// The set "attempts".
	listRepos, startWorkspaceSession, getWorkspace, stopWorkspaceSession, mergeWorkspace, pushWorkspaceBranch,
	createWorkspacePR, getWorkspacePRStatus, refreshWorkspacePRStatus, getContext,

	// For the command line, and some also for the board.
	indexCheckout, contextStats,
	browseTasks, describeTask, linkTask, exportTasks, importTasks,
	configureProject, relinkProject, deleteProject, setProjectAside, editRepos, backUpProject, listBackups, restoreProject, repairProject,
	listAttempts, followUpAttempt, runDevScript, attemptLog, attemptDiff, cleanAttempts,
	// For the hooks.
	answerHook, beginTurn, checkTurn,
	// For the board.
	getSession, selectTasks, getBoard, getTaskPage, mapFile, findCode, followProject,
	readAttemptLog, readAttemptDiff, listExecutors, listContainers,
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
		name = strings.TrimSpace(name)
		switch {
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
