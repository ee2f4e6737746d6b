// The questions before an attempt is started, continued, merged, pushed or proposed.
import { request } from "./api.js";
import { ask, checkbox, field } from "./dialog.js";
import { el, select } from "./dom.js";
import { tell } from "./notices.js";

/** @typedef {import("./api.js").Client} Client */

/** @param {string} name */
export const executorName = (name) => name.toLowerCase().replaceAll("_", " ");

/** @param {Client} client @param {number} taskId */
export async function startAttempt(client, taskId) {
  /** @type {[{executors: Executor[]}, {repos: {id: string, name: string}[]}]} */
  const [{ executors }, { repos }] = await Promise.all([request("GET", "executors"), client.get(`projects/${client.project.id}/repos`)]);
  const installed = executors.filter((e) => e.installed);
  const usual = installed.find(({ name }) => name === localStorage.getItem("executor")) ?? installed[0] ?? executors[0];
  const executor = select(executors.map((e) => [e.name, executorName(e.name) + (e.installed ? "" : " (not installed)")]), { value: usual?.name });
  const variant = el("select", {});
  const offerVariants = () => {
    const variants = executors.find(({ name }) => name === executor.value)?.variants ?? [];
    variant.replaceChildren(...["", ...variants].map((value) => el("option", { value }, executorName(value) || "default")));
  };
  executor.onchange = offerVariants;
  offerVariants();
  const bases = repos.map((repo, i) => ({ repo, branch: el("input", { placeholder: "The current branch" }), wanted: checkbox(`Work in ${repo.name} too`), isOwn: i === 0 }));
  const devScript = checkbox("Run the dev script");
  return ask({
    title: `Start an attempt at #${taskId}`,
    action: "Start",
    fields: [
      el("div", "row", field("Agent", executor), field("Variant", variant)),
      ...bases.flatMap(({ repo, branch, wanted, isOwn }) => [!isOwn && wanted.row, field(`Start from, in ${repo.name}`, branch)]),
      client.project.dev_script && devScript.row,
    ],
    async submit() {
      const chosen = bases.filter(({ wanted, isOwn }) => isOwn || wanted.input.checked).map(({ repo, branch }) => ({ repo_id: repo.id, base_branch: branch.value.trim() }));
      const started = await client.send("POST", "task-attempts", { task_id: taskId, executor: executor.value, variant: variant.value, repos: chosen, run_dev_script: devScript.input.checked });
      localStorage.setItem("executor", executor.value);
      started.warnings?.forEach((/** @type {string} */ warning) => tell(warning));
    },
  });
}

/** @param {Client} client @param {Attempt} attempt */
export function followUp(client, attempt) {
  const prompt = el("textarea", { rows: 5, required: true });
  const submit = async () => void (await client.send("POST", `task-attempts/${attempt.id}/follow-up`, { prompt: prompt.value }));
  return ask({ title: "Follow up", action: "Send", fields: [field("What should the agent do next?", prompt)], submit });
}

/** Asks for a commit message if there is uncommitted work. @param {Client} client @param {Attempt} attempt */
async function beforeDelivery(client, attempt) {
  /** @type {AttemptDetails} */
  const now = await client.get(`task-attempts/${attempt.id}`);
  const isDirty = now.repos.some((repo) => repo.uncommitted_files);
  const message = el("input", { required: true, value: isDirty ? now.task_title : "" });
  return { now, message, messageField: isDirty && field("Commit the uncommitted work as", message) };
}

/** @param {Client} client @param {Attempt} attempt */
export async function merge(client, attempt) {
  const { now, message, messageField } = await beforeDelivery(client, attempt);
  const anyway = checkbox("Merge although it breaks a use in another attempt or in the target");
  const targets = [...new Set(now.repos.map((repo) => repo.target_branch))].join(" and ");
  return ask({
    title: `Merge into ${targets}`,
    action: "Merge",
    fields: [el("p", "", el("code", "", now.branch), " is merged on this machine, and the task is finished."), messageField, now.clashes.some(({ kind }) => kind === "broken_use") && anyway.row],
    async submit() {
      const { note } = await client.send("POST", `task-attempts/${now.id}/merge`, { commit_message: message.value, ignore_clashes: anyway.input.checked });
      tell(`Merged into ${targets}. ${note ?? ""}`);
    },
  });
}

/** Updates the open pull requests. @param {Client} client @param {Attempt} attempt */
export async function push(client, attempt) {
  const { now, message, messageField } = await beforeDelivery(client, attempt);
  const submit = async () => {
    for (const { repo_id } of now.repos.filter((repo) => repo.pull_request?.status === "open")) {
      const { note } = await client.send("POST", `task-attempts/${now.id}/push`, { repo_id, commit_message: message.value });
      tell(`Pushed. ${note ?? ""}`);
    }
  };
  // What a running agent has not committed yet is half done.
  if (!messageField || now.state === "running") {
    message.value = "";
    return submit();
  }
  return ask({ title: "Push", action: "Commit and push", fields: [messageField], submit });
}

/** @param {Client} client @param {Attempt} attempt */
export async function openPull(client, attempt) {
  const { now, message, messageField } = await beforeDelivery(client, attempt);
  const repo = select(now.repos.map(({ repo_id, repo_name }) => [repo_id, repo_name]), {});
  const title = el("input", { required: true, value: now.task_title });
  const body = el("textarea", { rows: 5 });
  const draft = checkbox("As a draft");
  return ask({
    title: "Open a pull request",
    action: "Push and open",
    fields: [now.repos.length > 1 && field("Repository", repo), field("Title", title), field("Description", body), messageField, draft.row],
    async submit() {
      const proposal = { title: title.value, body: body.value, draft: draft.input.checked };
      const delivery = { repo_id: repo.value, push: true, commit_message: message.value };
      const pull = await client.send("POST", `task-attempts/${now.id}/pr`, { ...delivery, ...proposal });
      tell(`Opened pull request ${pull.pr_number}. ${pull.note ?? ""}`);
    },
  });
}
