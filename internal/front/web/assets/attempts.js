// A task's attempts.
import { executorName, followUp, merge, openPull, push, startAttempt } from "./attemptforms.js";
import { DiffView } from "./diff.js";
import { button, draw, el } from "./dom.js";
import { LogView } from "./log.js";
import { complain, explain, tell } from "./notices.js";
import { count, when } from "./words.js";

/** @typedef {import("./api.js").Client} Client */

/** Milliseconds between looks at the work of a running agent. Each runs git. */
const workInterval = 4000;

/** @param {string} label @param {() => Promise<unknown>} act */
function action(label, act, className = "") {
  const made = button(label, async () => {
    made.disabled = true;
    await act().catch(complain);
    made.disabled = false;
  }, className);
  return made;
}

export class AttemptList {
  list = el("div", "");
  /** @type {Map<string, AttemptView>} */
  views = new Map();

  /** @param {Client} client @param {number} taskId */
  constructor(client, taskId) {
    this.client = client;
    this.taskId = taskId;
    this.element = el("section", { ariaLabel: "Attempts" }, el("h2", "", "Attempts", action("Start an attempt", () => startAttempt(client, taskId))), this.list);
  }

  async refresh() {
    /** @type {Paged<Attempt>} */
    const { items } = await this.client.get("task-attempts", { task_id: this.taskId });
    const views = items.map((attempt, i) => {
      const view = this.views.get(attempt.id) ?? new AttemptView(this.client, attempt, i === 0);
      this.views.set(attempt.id, view);
      view.attempt = attempt;
      return view;
    });
    draw(this.list, items.map(({ id }) => id), () => [
      views.map((view) => view.element),
      items.length === 0 && el("p", "faint", "None on this machine. An attempt gives an agent this task, on a branch and in a worktree of its own."),
    ]);
    views.forEach((view) => view.update());
  }

  close() {
    this.views.forEach((view) => clearTimeout(view.timer));
  }
}

class AttemptView {
  summary = el("summary", "");
  actions = el("div", "actions");
  findings = el("div", "");
  tabs = el("div", "tabs");
  pane = el("div", "");
  tab = "Log";
  timer = 0;
  isInspecting = false;

  /** @param {Client} client @param {Attempt} attempt @param {boolean} open */
  constructor(client, attempt, open) {
    this.client = client;
    this.attempt = attempt;
    this.path = `task-attempts/${attempt.id}`;
    this.panes = new Map(Object.entries({ Log: new LogView(client, this.path, false), Diff: new DiffView(client, this.path), "Dev script": new LogView(client, this.path, true) }));
    this.element = el("details", { className: "attempt", open, ontoggle: () => this.update() }, this.summary, this.actions, this.findings, this.tabs, this.pane);
  }

  get isActive() {
    return ["starting", "running"].includes(this.attempt.state);
  }

  update() {
    const { attempt } = this;
    const exitCode = attempt.state === "failed" && attempt.runs.findLast(({ kind }) => kind === "agent")?.exit_code;
    draw(this.summary, attempt, () => [
      el("span", `badge ${attempt.state}`, attempt.state),
      exitCode && el("span", "faint", `exit code ${exitCode}`),
      el("strong", "", executorName(attempt.executor)),
      el("code", { title: attempt.path }, attempt.branch),
      this.outcomes(),
      when(attempt.created_at),
    ]);
    draw(this.actions, attempt, () => this.buttons());
    if (attempt.problem) {
      draw(this.findings, attempt.problem, () => el("p", "callout severe", attempt.problem));
      return;
    }
    const names = [...this.panes.keys()].filter((name) => name !== "Dev script" || attempt.runs.some(({ kind }) => kind === "dev_script"));
    draw(this.tabs, [names, this.tab], () => names.map((name) => el("button", { key: name, ariaPressed: String(name === this.tab), onclick: () => this.choose(name) }, name)));
    const pane = this.panes.get(this.tab);
    draw(this.pane, this.tab, () => pane?.element);
    if (this.element.open) {
      pane?.refresh();
      this.inspect();
    }
  }

  /** @param {string} tab */
  choose(tab) {
    this.tab = tab;
    this.update();
  }

  outcomes() {
    const { repos } = this.attempt;
    return repos.flatMap(({ repo_name, merge, outstanding, pull_request: pull }) => {
      if (merge) {
        return el("span", "badge finished", repos.length > 1 ? `${repo_name} merged` : "merged");
      }
      const warning = outstanding && el("span", "badge warning", outstanding === "new_edits" ? "new edits to merge" : "merge undone");
      if (!pull) {
        return warning;
      }
      const text = outstanding && pull.status === "merged" ? `earlier PR ${pull.number}` : `PR ${pull.number} ${pull.status}`;
      const isLink = /^https?:/.test(pull.url);
      return [warning, isLink ? el("a", { href: pull.url, target: "_blank", rel: "noopener noreferrer" }, text) : el("span", "", text)];
    });
  }

  buttons() {
    const { client, attempt, isActive } = this;
    const isRunning = isActive || attempt.runs.some(({ state }) => state === "running");
    const stop = isRunning && action("Stop", () => client.send("POST", `${this.path}/stop`), "danger");
    if (attempt.problem) {
      return [stop];
    }
    const proposed = attempt.repos.filter((repo) => repo.pull_request?.status === "open");
    const undelivered = attempt.repos.filter((repo) => repo.outstanding || (!repo.merge && repo.pull_request?.status !== "merged"));
    const mayDeliver = !isActive && undelivered.length > 0;
    const checkProposed = async () => {
      for (const { repo_id } of proposed) {
        const { note } = await client.send("POST", `${this.path}/pr/refresh`, { repo_id });
        tell(`Asked the forge. ${note ?? ""}`);
      }
    };
    return [
      stop,
      mayDeliver && action("Merge", () => merge(client, attempt), "primary"),
      mayDeliver && proposed.length < undelivered.length && action("Open a PR", () => openPull(client, attempt)),
      proposed.length > 0 && [action("Push", () => push(client, attempt)), action("Check the PR", checkProposed)],
      !isActive && action("Follow up", () => followUp(client, attempt)),
      client.project.dev_script && !attempt.cleaned_at && action("Run the dev script", () => client.send("POST", `${this.path}/dev-script`)),
    ];
  }

  /** Shows the totals and the clashes. They take a while, so the rest of the page does not wait. */
  async inspect() {
    if (this.isInspecting) {
      return;
    }
    clearTimeout(this.timer);
    this.isInspecting = true;
    const asked = this.attempt;
    try {
      /** @type {AttemptDetails} */
      const { diff, clashes, warnings = [] } = await this.client.get(this.path);
      draw(this.findings, [diff, clashes, warnings], () => [
        el("p", "faint", `${count(diff.files_changed, "file")} changed, +${diff.additions} −${diff.deletions}. `, clashes.length === 0 && warnings.length === 0 && "No clashes."),
        clashes.map((clash) => this.clash(clash)),
        warnings.map((warning) => el("p", "callout", warning)),
      ]);
    } catch (error) {
      draw(this.findings, String(error), () => el("p", "callout", explain(error)));
    }
    this.isInspecting = false;
    if (this.element.isConnected && (this.isActive || asked !== this.attempt)) {
      this.timer = setTimeout(() => this.update(), this.isActive ? workInterval : 0);
    }
  }

  /** @param {Clash} clash */
  clash({ kind, task_id, branch, here, there, reason }) {
    const other = task_id ? el("a", { href: this.client.href(`task/${task_id}`) }, `the attempt at #${task_id}`) : el("code", "", branch);
    return el("p", `callout ${kind === "broken_use" ? "severe" : ""}`, el("strong", "", kind === "unseen" ? "Possible clash with " : "Clash with ", other, ": "), `${reason}. Here `, el("code", "", here), ", there ", el("code", "", there), ".");
  }
}
