package tasks

import "xfile/tasks/internal/database"

// A released migration never changes. Add one, and with it a fixture:
//
//	go test ./tasks -run EveryVersion -add-version
//
// Times are milliseconds since 1970, with 0 for none. Lists are JSON.

var projectSchema = database.Schema{{
	`CREATE TABLE projects (
		project BIGINT PRIMARY KEY, uid TEXT NOT NULL, path TEXT NOT NULL, known_paths TEXT NOT NULL,
		revision BIGINT NOT NULL, clock BIGINT NOT NULL,
		last_task BIGINT NOT NULL, last_entity BIGINT NOT NULL, last_entry BIGINT NOT NULL, last_link BIGINT NOT NULL)`,

	// The long columns come last, so that sorting and filtering need not read past them.
	`CREATE TABLE tasks (
		project BIGINT NOT NULL, id BIGINT NOT NULL, status TEXT NOT NULL, priority BIGINT NOT NULL,
		parent_id BIGINT NOT NULL, spawned_by BIGINT NOT NULL, waiting BIGINT NOT NULL, claimed BIGINT NOT NULL, version BIGINT NOT NULL,
		created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL, completed_at BIGINT NOT NULL, deleted_at BIGINT NOT NULL,
		assignee TEXT NOT NULL, folded_title TEXT NOT NULL, title TEXT NOT NULL, uid TEXT NOT NULL, created_by TEXT NOT NULL,
		attempt TEXT NOT NULL, tags TEXT NOT NULL, depends_on TEXT NOT NULL, file_references TEXT NOT NULL,
		workspace TEXT NOT NULL, blocker_reason TEXT NOT NULL, description TEXT NOT NULL,
		PRIMARY KEY (project, id))`,
	`CREATE UNIQUE INDEX tasks_by_uid ON tasks (project, uid)`,
	// It sorts what a search or a tag has found without reading whole rows.
	`CREATE INDEX tasks_in_brief ON tasks (project, id, deleted_at, status, priority, created_at, updated_at, folded_title){sqlite}`,
	`CREATE INDEX tasks_by_age ON tasks (project, deleted_at, created_at, id)`,
	`CREATE INDEX tasks_by_update ON tasks (project, deleted_at, updated_at, id)`,
	`CREATE INDEX tasks_by_assignee ON tasks (project, assignee, deleted_at, created_at, id)`,
	`CREATE INDEX tasks_by_status ON tasks (project, deleted_at, status, created_at, id)`,
	`CREATE INDEX tasks_by_readiness ON tasks (project, deleted_at, status, waiting, priority, created_at, id)`,
	`CREATE INDEX tasks_by_parent ON tasks (project, parent_id, deleted_at, created_at, id)`,
	`CREATE INDEX tasks_by_spawner ON tasks (project, spawned_by, deleted_at, created_at, id)`,
	// It counts the tasks that are not deleted, since every page says how long its list is.
	`CREATE TABLE tallies (
		project BIGINT NOT NULL, status TEXT NOT NULL, priority BIGINT NOT NULL, assignee TEXT NOT NULL, total BIGINT NOT NULL,
		PRIMARY KEY (project, status, priority, assignee))`,
	`CREATE TABLE dependencies (project BIGINT NOT NULL, task_id BIGINT NOT NULL, needs_id BIGINT NOT NULL, PRIMARY KEY (project, task_id, needs_id))`,
	`CREATE INDEX dependents ON dependencies (project, needs_id, task_id)`,
	`CREATE TABLE tags (project BIGINT NOT NULL, task_id BIGINT NOT NULL, tag TEXT NOT NULL, PRIMARY KEY (project, task_id, tag))`,
	`CREATE INDEX tagged ON tags (project, tag, task_id)`,
	`{search}`,

	`CREATE TABLE journal (
		project BIGINT NOT NULL, id BIGINT NOT NULL, uid TEXT NOT NULL, task_id BIGINT NOT NULL, kind TEXT NOT NULL,
		made_at BIGINT NOT NULL, author TEXT NOT NULL, subject TEXT NOT NULL, old_text TEXT NOT NULL, new_text TEXT NOT NULL,
		PRIMARY KEY (project, id))`,
	`CREATE INDEX journal_by_task ON journal (project, task_id, kind, made_at, id)`,
	`CREATE TABLE snippets (project BIGINT NOT NULL, name TEXT NOT NULL, updated_at BIGINT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (project, name))`,

	`CREATE TABLE entities (
		project BIGINT NOT NULL, id BIGINT NOT NULL, uid TEXT NOT NULL, entity_type TEXT NOT NULL,
		created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL, deleted_at BIGINT NOT NULL,
		name TEXT NOT NULL, identifier TEXT NOT NULL, folded_text TEXT NOT NULL, tags TEXT NOT NULL,
		created_by TEXT NOT NULL, updated_by TEXT NOT NULL, description TEXT NOT NULL, metadata TEXT NOT NULL,
		PRIMARY KEY (project, id))`,
	`CREATE INDEX entities_by_identifier ON entities (project, identifier){long}`,
	`CREATE UNIQUE INDEX entities_by_uid ON entities (project, uid)`,
	`CREATE TABLE entity_links (
		project BIGINT NOT NULL, id BIGINT NOT NULL, task_id BIGINT NOT NULL, entity_id BIGINT NOT NULL,
		created_by TEXT NOT NULL, created_at BIGINT NOT NULL, deleted_at BIGINT NOT NULL,
		PRIMARY KEY (project, task_id, entity_id))`,
	`CREATE INDEX entity_links_by_entity ON entity_links (project, entity_id, deleted_at, task_id)`,

	// An anchor belongs to a task or to an entity; the other id is 0.
	`CREATE TABLE anchors (
		project BIGINT NOT NULL, task_id BIGINT NOT NULL, entity_id BIGINT NOT NULL, reference TEXT NOT NULL, sequence BIGINT NOT NULL,
		path TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, fingerprint TEXT NOT NULL, evidence TEXT NOT NULL)`,
	`CREATE INDEX anchors_by_owner ON anchors (project, task_id, entity_id, sequence)`,
	`CREATE INDEX anchors_by_path ON anchors (project, path){long}`,
	`CREATE INDEX anchors_by_name ON anchors (project, name){long}`,
	`CREATE INDEX anchors_by_fingerprint ON anchors (project, fingerprint){long}`,

	// What was purged is remembered, so that an old export cannot bring it back to life.
	`CREATE TABLE purged (project BIGINT NOT NULL, uid TEXT NOT NULL, id BIGINT NOT NULL, deleted_at BIGINT NOT NULL, PRIMARY KEY (project, uid))`,
}}

var registrySchema = database.Schema{{
	`CREATE TABLE projects (
		id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
		dev_script TEXT NOT NULL, dev_script_folder TEXT NOT NULL, agent_folder TEXT NOT NULL, repositories TEXT NOT NULL,
		created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL, last_accessed BIGINT NOT NULL)`,
	// By path, since code tools are used in projects that have no tasks.
	`CREATE TABLE tool_usage (
		path TEXT NOT NULL, minute BIGINT NOT NULL, tool TEXT NOT NULL, calls BIGINT NOT NULL, failures BIGINT NOT NULL,
		PRIMARY KEY (path, minute, tool))`,
}}
