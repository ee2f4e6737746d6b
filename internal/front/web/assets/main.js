// Chooses the page by the address, #/PROJECT/PAGE, and keeps it current.
import { Client, request } from "./api.js";
import { BoardPage } from "./boardpage.js";
import { DeletedPage } from "./deletedpage.js";
import { draw, el, emptyState } from "./dom.js";
import { Header } from "./header.js";
import { MapPage } from "./mappage.js";
import { dismissProblem, explain, notices } from "./notices.js";
import { coalesced } from "./pacing.js";
import { TaskView } from "./taskpage.js";

const retryTime = 2000;

const header = new Header(navigate);
const banner = el("div", { className: "banner", role: "alert" });
const stage = el("div", "stage");

/** @type {{page: Page, client?: Client, reload: () => Promise<void>, stop?: () => void} | undefined} */
let current;
let retry = 0;
let navigations = 0;

/**
 * Shows a failure until a later try succeeds. A page that was left has no say, and so cannot cancel the retry of the next.
 * @param {number} turn the navigation that the work is for
 * @param {() => Promise<void>} work
 * @param {() => unknown} again
 */
async function reporting(turn, work, again) {
  if (turn !== navigations) {
    return;
  }
  clearTimeout(retry);
  const failure = await work().then(() => undefined, (error) => ({ error }));
  if (turn !== navigations) {
    return;
  }
  document.title = current?.page.title ? `${current.page.title} · xfile` : "xfile";
  draw(banner, String(failure?.error), () => failure && explain(failure.error));
  if (failure) {
    retry = setTimeout(again, retryTime);
  }
}

/** @param {Client} client @param {string[]} path @param {URLSearchParams} query @param {() => Promise<void>} reload @returns {Page} */
function pageAt(client, [name, id = ""], query, reload) {
  if (name === "task" && /^\d{1,9}$/.test(id)) {
    return new TaskView(client, Number(id));
  }
  if (name === "map") {
    return new MapPage(client, query.get("file") ?? "", reload);
  }
  return name === "deleted" ? new DeletedPage(client, reload) : new BoardPage(client, query, reload);
}

/** @param {boolean} hasOthers @returns {Page} */
function noProject(hasOthers) {
  const advice = hasOthers ? "Choose one above, or run" : "There are none yet. Run";
  const element = el("main", "", emptyState("No project here", el("p", "", `${advice} this in a project's folder:`), el("code", "", "xfile board")));
  return { element, topics: [], refresh: async () => undefined };
}

/** @returns {Promise<Project[]>} */
const listProjects = async () => (await request("GET", "projects")).projects;

/** @param {number} turn */
async function open(turn) {
  const [, address = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const [id, ...path] = address.split("/");
  const session = await request("GET", "session");
  const projects = await listProjects();
  if (turn !== navigations) {
    return;
  }
  const wanted = id || session.project_id;
  const project = wanted ? projects.find((other) => other.id === wanted) : projects[0];
  const reload = coalesced(() => reporting(turn, () => page.refresh(), reload));
  const client = project && new Client(project, session.user, () => void current?.reload());
  if (client && !id) {
    history.replaceState(null, "", client.href("board")); // or a reload could show another project
  }
  current?.stop?.();
  current?.page.close?.();
  const page = client ? pageAt(client, path, new URLSearchParams(query), reload) : noProject(projects.length > 0);
  current = { page, client, reload, stop: client?.follow((topics) => topics.some((topic) => page.topics.includes(topic)) && reload()) };
  header.showProjects(projects, project);
  header.showPages(client, path[0] || "board");
  dismissProblem();
  stage.replaceChildren(page.element);
  reload();
}

function navigate() {
  const turn = ++navigations;
  return reporting(turn, () => open(turn), navigate);
}

/** No event tells of a new project. */
function lookForProjects() {
  if (!current?.client) {
    return navigate();
  }
  return listProjects().then((projects) => header.showProjects(projects, current?.client?.project), () => undefined);
}

history.replaceState(null, "", `/${location.hash}`); // the token is in a cookie now
document.body.append(header.element, banner, stage, notices);
addEventListener("hashchange", navigate);
addEventListener("focus", lookForProjects);
navigate();
