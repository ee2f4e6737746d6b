// Chooses the page by the address, #/PROJECT/PAGE, and keeps it current.
import { Client, request } from "./api.js";
import { BoardPage } from "./boardpage.js";
import { DeletedPage } from "./deletedpage.js";
import { draw, el, emptyState } from "./dom.js";
import { Header } from "./header.js";
import { MapPage } from "./mappage.js";
import { dismissProblem, explain, notices } from "./notices.js";
import { TaskView } from "./taskpage.js";

const retryTime = 2000;

const header = new Header(navigate);
const banner = el("div", { className: "banner", role: "alert" });
const stage = el("div", "stage");

/** @type {{page: Page, client?: Client, reload: () => Promise<void>, stop?: () => void} | undefined} */
let current;
let retry = 0;
let navigations = 0;

/** Shows a failure until a later try succeeds. @param {() => Promise<void>} work @param {() => unknown} again */
async function reporting(work, again) {
  clearTimeout(retry);
  try {
    await work();
    draw(banner, null, () => null);
  } catch (error) {
    draw(banner, String(error), () => explain(error));
    retry = setTimeout(again, retryTime);
  }
}

/**
 * Runs one at a time. The promise of each call is that of a run which starts after it.
 * @param {() => Promise<void>} work
 */
function coalesced(work) {
  let running = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  let waiting;
  return () =>
    (waiting ??= running.then(() => {
      waiting = undefined;
      return (running = work());
    }));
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

async function open() {
  const turn = ++navigations;
  const [, address = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const [id, ...path] = address.split("/");
  const session = await request("GET", "session");
  const projects = await listProjects();
  if (turn !== navigations) {
    return;
  }
  const wanted = id || session.project_id;
  const project = wanted ? projects.find((other) => other.id === wanted) : projects[0];
  const reload = coalesced(async () => (current?.page === page ? reporting(() => page.refresh(), reload) : undefined));
  const client = project && new Client(project, session.user, () => void current?.reload());
  const page = client ? pageAt(client, path, new URLSearchParams(query), reload) : noProject(projects.length > 0);
  current?.stop?.();
  current?.page.close?.();
  current = { page, client, reload, stop: client?.follow((topics) => topics.some((topic) => page.topics.includes(topic)) && reload()) };
  header.showProjects(projects, project);
  header.showPages(client, path[0] || "board");
  dismissProblem();
  stage.replaceChildren(page.element);
  reload();
}

function navigate() {
  return reporting(open, navigate);
}

history.replaceState(null, "", `/${location.hash}`); // the token is in a cookie now
document.body.append(header.element, banner, stage, notices);
addEventListener("hashchange", navigate);
addEventListener("focus", () => listProjects().then((projects) => header.showProjects(projects, current?.client?.project), () => undefined));
navigate();
