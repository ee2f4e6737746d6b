import * as vscode from "vscode";

export type Mode = "full" | "companion";

interface Language {
  name: string;
  /** VS Code's identifiers for it. */
  ids: string[];
  /** Extensions that bring a server for it, each perhaps with the setting and value that turn that server off. */
  servers: { extension: string; off?: [setting: string, value: unknown] }[];
}

const scriptServers = [{ extension: "vscode.typescript-language-features" }, { extension: "TypeScriptTeam.native-preview" }];
const noPythonServer: [string, unknown] = ["python.languageServer", "None"];

/** By the name that the server uses. */
export const languages: Record<string, Language> = {
  python: {
    name: "Python",
    ids: ["python"],
    servers: [
      { extension: "ms-python.python", off: noPythonServer },
      { extension: "ms-python.vscode-pylance", off: noPythonServer },
      { extension: "ms-pyright.pyright", off: ["pyright.disableLanguageServices", true] },
      { extension: "detachhead.basedpyright", off: ["basedpyright.disableLanguageServices", true] },
      { extension: "anysphere.cursorpyright" },
      { extension: "astral-sh.ty", off: ["ty.disableLanguageServices", true] },
      { extension: "meta.pyrefly", off: ["python.pyrefly.disableLanguageServices", true] },
    ],
  },
  go: { name: "Go", ids: ["go"], servers: [{ extension: "golang.go", off: ["go.useLanguageServer", false] }] },
  typescript: { name: "TypeScript", ids: ["typescript", "typescriptreact"], servers: scriptServers },
  javascript: { name: "JavaScript", ids: ["javascript", "javascriptreact"], servers: scriptServers },
};

export function isSource(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file" && Object.values(languages).some(({ ids }) => ids.includes(document.languageId));
}

/** VS Code does not say who else provides a feature, so this goes by the enabled extensions. */
function hasOtherServer({ servers }: Language): boolean {
  const settings = vscode.workspace.getConfiguration();
  return servers.some(({ extension, off }) => vscode.extensions.getExtension(extension) && !(off && settings.get(off[0]) === off[1]));
}

export function chooseModes(): Record<string, Mode> {
  const settings = vscode.workspace.getConfiguration("xfile");
  const modeOf = (key: string, language: Language): Mode => {
    const chosen = settings.get(`modeByLanguage.${key}`) ?? settings.get("mode");
    if (chosen === "full" || chosen === "companion") {
      return chosen;
    }
    return hasOtherServer(language) ? "companion" : "full";
  };
  return Object.fromEntries(Object.entries(languages).map(([key, language]) => [key, modeOf(key, language)]));
}
