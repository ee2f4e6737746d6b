// The page of one task. It builds elements and never parses HTML, so a task's text stays text.
import { isOpen, statusNames, type CodeLink, type FromPage, type Status, type Task, type TaskAddress, type TaskPage, type ToPage } from "../records";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };
const extension = acquireVsCodeApi();

type Child = Node | string | false | null | undefined;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

const problem = element("p", "problem");
const details = element("main", "");
const draft = element("textarea", "");
const send = element("button", "secondary", "Comment");
const composer = element("div", "composer", draft, send);
/** Unsent comments, by task. */
const drafts = new Map<string, string>();
let shown: { address: TaskAddress; key: string; page: string } | undefined;

const keyOf = ({ uri, id }: TaskAddress) => `${id} ${uri}`;

function ask(message: FromPage): void {
  problem.textContent = "";
  extension.postMessage(message);
}

function button(className: string, label: string, message: FromPage): HTMLButtonElement {
  const made = element("button", className, label);
  made.onclick = () => {
    ask(message);
  };
  return made;
}

function when(stamp: string): string {
  return new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

function moves(address: TaskAddress, task: Task): Child[] {
  const move = (className: string, label: string, status: Status) => button(className, label, { kind: "move", address, status });
  if (!isOpen(task.status)) {
    return [move("secondary", "Reopen", "todo")];
  }
  if (task.waiting_count) {
    return [element("span", "muted", "It can start once the tasks that it depends on are done.")];
  }
  return task.status === "in_progress" ? [move("", "Finish", "done")] : [move("", "Start", "in_progress"), move("secondary", "Finish", "done")];
}

function codeLine(link: CodeLink): HTMLElement {
  const place = link.symbol && link.state !== "lost" ? `${link.path}:${link.line}` : link.path;
  const notes = [link.symbol && place, link.state !== "ok" && link.state].filter(Boolean).join(" · ");
  return element("div", "", button("link", link.symbol ?? place, { kind: "reveal", link }), element("span", "muted", ` ${notes}`));
}

function fields(address: TaskAddress, page: TaskPage): HTMLElement {
  const task = page.current_task;
  const taskLine = ({ id, title, status }: Task) =>
    element("div", "", button("link", `#${id} ${title}`, { kind: "open", address: { ...address, id } }), element("span", "muted", ` ${statusNames[status]}`));
  const rows: Record<string, Child[]> = {
    "Blocked by": [task.blocker_reason],
    Code: (task.links ?? []).map(codeLine),
    Priority: [task.priority],
    Assignee: [task.assignee],
    Tags: [task.tags],
    "Part of": [page.parent_task && taskLine(page.parent_task)],
    Subtasks: page.children.map(taskLine),
    "Depends on": page.dependencies.map(taskLine),
    "Needed by": page.dependents.map(taskLine),
    Created: [when(task.created_at), task.created_by && ` by ${task.created_by}`],
  };
  const filled = Object.entries(rows).filter(([, values]) => values.some(Boolean));
  return element("dl", "", ...filled.flatMap(([name, values]) => [element("dt", "muted", name), element("dd", "", ...values)]));
}

function show(address: TaskAddress, page: TaskPage): void {
  const next = { address, key: keyOf(address), page: JSON.stringify(page) };
  if (next.key !== shown?.key) {
    draft.value = drafts.get(next.key) ?? "";
    problem.textContent = "";
  } else if (next.page === shown.page) {
    return; // drawing again would drop the selection and the focus
  }
  shown = next;
  const task = page.current_task;
  details.replaceChildren(
    element("h1", "", element("span", "muted", `#${task.id} `), task.title),
    element("div", "actions", element("span", `status ${task.status}`, statusNames[task.status]), ...moves(address, task)),
    fields(address, page),
    element("p", "prose", task.description),
    element("h2", "", "Comments"),
    ...page.comments.map(({ author, content, created_at }) =>
      element("article", "", element("strong", "", author), element("span", "muted", ` ${when(created_at)}`), element("p", "prose", content)),
    ),
  );
  composer.hidden = false;
}

function forgetDraft(key: string, sent: string): void {
  if (drafts.get(key) === sent) {
    drafts.delete(key);
    if (key === shown?.key) {
      draft.value = "";
    }
  }
}

window.onmessage = ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "task") {
    show(data.address, data.page);
    return;
  }
  send.disabled = false;
  if (data.kind === "commented") {
    forgetDraft(keyOf(data.address), data.content);
  } else {
    problem.textContent = data.message;
  }
};

send.onclick = () => {
  if (shown && draft.value.trim()) {
    send.disabled = true;
    ask({ kind: "comment", address: shown.address, content: draft.value });
  }
};
draft.oninput = () => shown && drafts.set(shown.key, draft.value);
draft.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    send.click();
  }
};
draft.placeholder = draft.ariaLabel = "Add a comment";
problem.role = "alert";
composer.hidden = true;
document.body.append(problem, details, composer);
ask({ kind: "ready" });
