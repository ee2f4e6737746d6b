// The parts of the API's records that the board reads. openapi.json has them whole.

type Status = "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled" | "to_be_deleted";
type Priority = "high" | "medium" | "low";

interface Project {
  id: string;
  name: string;
  workspace_path: string;
  dev_script?: string;
  missing?: boolean;
  team_project?: string;
  database?: string;
}

interface Paged<Item> {
  items: Item[];
  total_count: number;
}

interface Summary {
  id: number;
  title: string;
  status: Status;
  priority: Priority;
  tags: string;
  parent_task_id: number | null;
  assignee?: string | null;
  blocker_reason?: string | null;
  has_in_progress_attempt?: boolean;
  last_attempt_failed?: boolean;
}

interface Task extends Summary {
  description: string | null;
  depends_on: number[];
  file_references: string[];
  created_at: string;
  created_by: string | null;
  updated_at: string;
  deleted_at: string | null;
  version: number;
  links: CodeLink[];
  warnings?: string[];
}

interface CodeLink {
  reference: string;
  path: string;
  line: number;
  symbol: string | null;
  state: "ok" | "moved" | "lost";
  signature?: string;
}

interface Card {
  task: Summary;
  version: number;
  depends_on: number[];
  waiting_count: number;
  subtasks: { done: number; total: number };
  link_count: number;
}

interface Count {
  value: string;
  count: number;
}

interface Column {
  status: Status;
  total_count: number;
  cards: Card[];
}

interface Board {
  columns: Column[];
  tags: Count[];
  assignees: Count[];
  note?: string;
}

interface MarkdownNode {
  tag?: keyof HTMLElementTagNameMap;
  text?: string;
  href?: string;
  start?: number;
  children?: MarkdownNode[];
}

interface HistoryEntry {
  field_changed: string;
  old_value: string | null;
  new_value: string | null;
  changed_by: string;
  changed_at: string;
}

interface TaskPage {
  current_task: Task;
  parent_task?: Summary;
  children: Summary[];
  dependencies: Summary[];
  dependents: Summary[];
  comments: { author: string; created_at: string }[];
  history: HistoryEntry[];
  agent_metadata: { agent_name: string; action: string; timestamp: string; summary?: string }[];
  entities: { name: string; entity_type: string; identifier: string | null }[];
  checkout: string;
  description_tree: MarkdownNode[];
  comment_trees: MarkdownNode[][];
}

interface Attempt {
  id: string;
  task_title: string;
  state: "starting" | "running" | "finished" | "failed" | "stopped" | "damaged";
  problem?: string;
  branch: string;
  path: string;
  executor: string;
  created_at: string;
  cleaned_at?: string;
  runs: { kind: "agent" | "dev_script"; state: string; exit_code?: number }[];
  repos: {
    repo_id: string;
    repo_name: string;
    target_branch: string;
    merge?: object;
    outstanding?: "new_edits" | "merge_undone";
    pull_request?: { number: number; url: string; status: string };
    uncommitted_files?: number;
  }[];
}

interface Clash {
  kind: "broken_use" | "probably_broken_use" | "same_declaration" | "unseen";
  task_id?: number;
  branch: string;
  here: string;
  there: string;
  reason: string;
}

interface AttemptDetails extends Attempt {
  diff: { files_changed: number; additions: number; deletions: number };
  clashes: Clash[];
  warnings?: string[];
}

interface Executor {
  name: string;
  variants: string[];
  installed: boolean;
}

interface LogPart {
  text: string;
  offset: number;
  next_offset: number;
  size: number;
  running: boolean;
}

interface MappedFile {
  path: string;
  test: boolean;
  user_count: number;
  use_count: number;
  symbols: string[];
  tasks: { id: number; title: string; status: Status; symbol?: string }[];
}

interface FileMap {
  checkout: string;
  file: MappedFile;
  uses: MappedFile[];
  used_by: MappedFile[];
  cycle: string[];
  notes: string[];
}

interface FoundCode {
  files: MappedFile[];
  total_count: number;
  symbols: { symbol: string; path: string; signature?: string }[];
  notes: string[];
}

/** A part of a project that can change. */
type Topic = "tasks" | "attempts" | "code";

/** What fills the window below the header. */
interface Page {
  element: HTMLElement;
  title?: string;
  topics: Topic[];
  /** Fetches and shows. It is never called while an earlier call runs. */
  refresh(): Promise<void>;
  close?(): void;
}
