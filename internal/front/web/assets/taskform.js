// Creating and editing a task.
import { ask, field } from "./dialog.js";
import { el, select } from "./dom.js";
import { tell } from "./notices.js";
import { debounced } from "./pacing.js";
import { Contested, saveChanges } from "./saving.js";
import { priorityNames, statusNames } from "./words.js";

/** @typedef {import("./api.js").Client} Client */

const labels = {
  title: "Title",
  description: "Description",
  status: "Status",
  priority: "Priority",
  assignee: "Assignee",
  blocker_reason: "What blocks it?",
  tags: "Tags",
  parent_task_id: "Part of",
  depends_on: "Depends on",
  file_references: "Linked code",
};

/** @typedef {keyof typeof labels} Name */

/** Suggests files and declarations, and adds the chosen one to a list. @param {Client} client @param {HTMLTextAreaElement} list */
function codePicker(client, list) {
  const options = el("datalist", { id: "code-options" });
  const input = el("input", { placeholder: "Find a file or a declaration to link", ariaLabel: "Find code to link" });
  input.setAttribute("list", options.id);
  const suggest = debounced(async () => {
    /** @type {FoundCode | undefined} */
    const found = await client.get("code", { query: input.value, limit: 10 }).catch(() => undefined); // typing a path still works
    const references = found ? [...found.symbols.map((s) => s.symbol), ...found.files.map((f) => f.path)] : [];
    options.replaceChildren(...references.map((value) => el("option", { value })));
  });
  const add = () => {
    list.value = `${list.value.trim()}\n${input.value}`.trim();
    input.value = "";
  };
  input.oninput = (event) => {
    const isPicked = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    (isPicked ? add : suggest)();
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter" && input.value) {
      event.preventDefault();
      add();
    }
  };
  return [input, options];
}

/** @param {Client} client @param {Partial<Task>} task */
function formFor(client, task) {
  const controls = {
    title: el("input", { required: true, value: task.title ?? "" }),
    description: el("textarea", { rows: 6, value: task.description ?? "" }),
    status: select(Object.entries(statusNames), { value: task.status ?? "todo" }),
    priority: select(Object.entries(priorityNames), { value: task.priority ?? "medium" }),
    assignee: el("input", { value: task.assignee ?? "" }),
    blocker_reason: el("textarea", { rows: 1, value: task.blocker_reason ?? "" }),
    tags: el("input", { value: task.tags ?? "" }),
    parent_task_id: el("input", { placeholder: "#12", value: task.parent_task_id ? `#${task.parent_task_id}` : "" }),
    depends_on: el("input", { placeholder: "#3 #4", value: task.depends_on?.map((id) => `#${id}`).join(" ") ?? "" }),
    file_references: el("textarea", { rows: 2, className: "code", value: task.file_references?.join("\n") ?? "" }),
  };
  /** @param {Name} name */
  const row = (name, hint = "") => field(labels[name], controls[name], hint);
  const reason = row("blocker_reason");
  const showReason = () => (reason.hidden = controls.status.value !== "blocked");
  controls.status.onchange = showReason;
  showReason();
  const names = /** @type {Name[]} */ (Object.keys(controls));
  const atFirst = new Map(names.map((name) => [name, controls[name].value]));
  /** @param {Name} name */
  const read = (name) => (name === "file_references" ? controls[name].value.split("\n").filter((line) => line.trim()) : controls[name].value);
  return {
    fields: [
      row("title"),
      row("description", "Markdown"),
      el("div", "row", row("status"), row("priority"), row("assignee")),
      reason,
      el("div", "row", row("tags", "spaces between"), row("parent_task_id"), row("depends_on")),
      row("file_references", "path or path::Class.method, one a line"),
      ...codePicker(client, controls.file_references),
    ],
    /** @param {boolean} onlyEdited */
    values(onlyEdited) {
      const wanted = names.filter((name) => (name !== "blocker_reason" || !reason.hidden) && (!onlyEdited || controls[name].value !== atFirst.get(name)));
      return Object.fromEntries(wanted.map((name) => [name, read(name)]));
    },
  };
}

/** @param {Task} task */
function warnAbout(task) {
  task.warnings?.forEach((warning) => tell(`#${task.id}: ${warning}`));
}

/** @param {Client} client @param {Partial<Task>} start */
export function createTask(client, start = {}) {
  const form = formFor(client, start);
  const submit = async () => {
    /** @type {Task} */
    const task = await client.send("POST", "tasks", form.values(false));
    tell(`Created #${task.id}.`, { label: "Open", act: async () => (location.hash = client.href(`task/${task.id}`)) });
    warnAbout(task);
  };
  return ask({ title: "New task", action: "Create", fields: form.fields, submit });
}

/** @param {Contested} contest */
function theirVersion({ latest, fields }) {
  return el(
    "div",
    "",
    el("strong", "", "Someone else changed this task while you were editing. Save again to replace their version:"),
    fields.map((name) => el("p", "theirs", el("strong", "", `${labels[/** @type {Name} */ (name)]}: `), String(latest[name] ?? "") || "(empty)")),
  );
}

/** @param {Client} client @param {Task} task */
export function editTask(client, task) {
  const form = formFor(client, task);
  let seen = task;
  const submit = async () => {
    const changes = form.values(true);
    try {
      return Object.keys(changes).length > 0 ? warnAbout(await saveChanges(client, seen, changes)) : undefined;
    } catch (error) {
      if (!(error instanceof Contested)) {
        throw error;
      }
      // Only these have now been shown, so a later edit of another field is still checked.
      seen = { ...seen, ...Object.fromEntries(error.fields.map((name) => [name, error.latest[name]])) };
      return theirVersion(error);
    }
  };
  return ask({ title: `Edit #${task.id}`, action: "Save", fields: form.fields, submit });
}
