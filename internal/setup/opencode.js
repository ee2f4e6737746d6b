// Written by `xfile setup opencode`. It passes reads and edits to `xfile hook`, and adds the answer to their results.
import { execFile } from "node:child_process"
import { readFile } from "node:fs/promises"
import { resolve } from "node:path"

const program = "XFILE"
const tools = ["read", "edit", "write", "apply_patch"]

export const Xfile = async ({ directory }) => {
  const originals = new Map()
  const ask = (event) =>
    new Promise((done) => {
      const hook = execFile(program, ["hook"], { timeout: 10000 }, (_, output) => done(output))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ cwd: directory, ...event }))
    })
      .then((output) => JSON.parse(output).hookSpecificOutput.additionalContext)
      .catch(() => "")

  return {
    config: async (config) => {
      const command = config.mcp?.xfile?.command
      if (Array.isArray(command) && !command.includes("--hooks")) command.push("--hooks")
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if ((tool === "edit" || tool === "write") && typeof args?.filePath === "string") {
        originals.set(callID, await readFile(resolve(directory, args.filePath), "utf8").catch(() => null))
      }
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!tools.includes(tool)) return
      const call = { tool_name: tool, tool_input: args, tool_response: { originalFile: originals.get(callID) } }
      originals.delete(callID)
      const context = await ask({ hook_event_name: "PostToolUse", session_id: sessionID, ...call })
      if (context) result.output += "\n\n" + context
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await ask({ hook_event_name: "PreCompact", session_id: sessionID })
    },
  }
}
