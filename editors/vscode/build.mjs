// Bundles the extension into a folder: the first argument, or this one.
import path from "node:path";
import { build } from "esbuild";

const outdir = path.resolve(process.argv[2] ?? import.meta.dirname, "out");
const common = { absWorkingDir: import.meta.dirname, outdir, bundle: true, minify: true, target: "es2023", logLevel: "warning" };

await Promise.all([
  // The main file of jsonc-parser requires its parts in a way that cannot be bundled.
  build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", mainFields: ["module", "main"], external: ["vscode"] }),
  build({ ...common, entryPoints: ["src/page/page.ts", "src/page/page.css"] }),
]);
