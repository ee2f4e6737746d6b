// The bar at the top: the project, the pages and the preferences.
import { draw, el, select } from "./dom.js";
import { editorMenu } from "./editor.js";

function themeMenu() {
  const menu = select([["", "System theme"], ["light", "Light"], ["dark", "Dark"]], { ariaLabel: "Theme", value: localStorage.getItem("theme") ?? "" });
  const apply = () => {
    document.documentElement.style.colorScheme = menu.value;
    localStorage.setItem("theme", menu.value);
  };
  menu.onchange = apply;
  apply();
  return menu;
}

export class Header {
  switcher = el("div", "");
  pages = el("nav", "");

  /** @param {() => void} editorChanged */
  constructor(editorChanged) {
    this.element = el("header", "top", el("img", { src: "/assets/icon.svg", alt: "xfile", width: 22, height: 22 }), this.switcher, this.pages, editorMenu(editorChanged), themeMenu());
  }

  /** @param {Project[]} projects @param {Project | undefined} current */
  showProjects(projects, current) {
    /** @param {Project} project */
    const label = ({ name, workspace_path, missing }) => name + (projects.filter((other) => other.name === name).length > 1 ? ` (${workspace_path})` : "") + (missing ? " (folder missing)" : "");
    /** @type {[string, string][]} */
    const choices = projects.map((project) => [project.id, label(project)]);
    draw(this.switcher, [choices, current?.id, current?.team_project], () => {
      const menu = select(current ? choices : [["", "Choose a project"], ...choices], { ariaLabel: "Project", key: "project", className: "project", title: current?.workspace_path ?? "", value: current?.id ?? "" });
      menu.onchange = () => (location.hash = `#/${menu.value}/board`);
      return [projects.length > 0 && menu, current?.team_project && el("span", { className: "badge running", title: `${current.team_project} on ${current.database}` }, "team")];
    });
  }

  /** @param {import("./api.js").Client | undefined} client @param {string} current */
  showPages(client, current) {
    const names = { board: "Board", map: "Map", deleted: "Deleted" };
    draw(this.pages, [client?.project.id, current], () =>
      Object.entries(names).map(([page, name]) => client && el("a", { href: client.href(page), key: page, ariaCurrent: page === current ? "page" : null }, name)),
    );
  }
}
