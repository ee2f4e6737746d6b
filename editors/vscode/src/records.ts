// The parts of the server's records that the views show, and what the task page exchanges with the extension.

export type Status = "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled" | "to_be_deleted";

export const statusNames: Record<Status, string> = {
  in_progress: "In progress",
  in_review: "In review",
  blocked: "Blocked",
  todo: "To do",
  done: "Done",
  cancelled: "Cancelled",
  to_be_deleted: "To be deleted",
};

export function isOpen(status: Status): boolean {
  return ["todo", "in_progress", "in_review", "blocked"].includes(status);
}

export interface Task {
  id: number;
  title: string;
  status: Status;
  priority: string;
  tags: string;
  created_at: string;
  assignee?: string | null;
  blocker_reason?: string | null;
  description?: string | null;
  created_by?: string | null;
  waiting_count?: number;
  links?: CodeLink[];
  warnings?: string[];
}

export interface CodeLink {
  uri?: string;
  path: string;
  /** From 1. */
  line: number;
  symbol: string | null;
  state: "ok" | "moved" | "lost";
}

export interface TaskPage {
  current_task: Task;
  parent_task?: Task;
  children: Task[];
  dependencies: Task[];
  dependents: Task[];
  comments: { author: string; content: string; created_at: string }[];
}

export interface Relationship {
  type: string;
  uri: string;
  path: string;
  line: number;
  symbol?: string;
  /** What a user uses. */
  via?: string;
  test?: boolean;
}

/** The results of xfile/call. */
export interface Results {
  add_task_comment: unknown;
  browse_tasks: { total_count: number; items: Task[] };
  create_task: Task;
  describe_task: TaskPage;
  query_relationships: { uses?: Relationship[]; used_by?: Relationship[]; notes?: string[]; unseen?: { at: string; message: string }[] };
  update_task: Task;
}

/** A task, and the URI of any file or folder in its project. */
export interface TaskAddress {
  uri: string;
  id: number;
}

export type ToPage =
  | { kind: "task"; address: TaskAddress; page: TaskPage }
  | { kind: "commented"; address: TaskAddress; content: string }
  | { kind: "problem"; message: string };

export type FromPage =
  | { kind: "ready" }
  | { kind: "open"; address: TaskAddress }
  | { kind: "move"; address: TaskAddress; status: Status }
  | { kind: "comment"; address: TaskAddress; content: string }
  | { kind: "reveal"; link: CodeLink };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
