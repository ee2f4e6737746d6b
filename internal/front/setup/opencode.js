// Written by `xfile setup opencode`. It passes reads, edits and stops to `xfile hook`, and gives its answers to the agent.
import { execFile } from "node:child_process"
import { readFile } from "node:fs/promises"
import { resolve } from "node:path"

const program = "XFILE"
const tools = ["read", "edit", "write", "apply_patch"]

export const Xfile = async ({ directory, client }) => {
  const originals = new Map()
  // By session: the main session of a subagent's, and the agent and model of the user's last prompt while that is being answered.
  const parents = new Map()
  const answering = new Map()
  const ask = (sessionID, event) =>
    new Promise((done) => {
      const hook = execFile(program, ["hook"], { timeout: 30000 }, (_, output) => done(output))
      const who = parents.has(sessionID) ? { session_id: parents.get(sessionID), agent_id: sessionID } : { session_id: sessionID }
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ cwd: directory, ...who, ...event }))
    })
      .then((output) => JSON.parse(output))
      .catch(() => ({}))

  // OpenCode cannot refuse a stop, so the agent gets a new prompt.
  const checkStop = async (sessionID) => {
    const prompt = answering.get(sessionID)
    if (!answering.delete(sessionID)) return
    const { reason, systemMessage } = await ask(sessionID, { hook_event_name: "Stop" })
    if (reason) {
      await client.session.promptAsync({ path: { id: sessionID }, body: { ...prompt, parts: [{ type: "text", text: reason }] } })
    } else if (systemMessage) {
      await client.tui.showToast({ body: { message: systemMessage, variant: "warning" } })
    }
  }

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
      const reply = await ask(sessionID, { hook_event_name: "PostToolUse", ...call })
      const context = reply.hookSpecificOutput?.additionalContext
      if (context) result.output += "\n\n" + context
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await ask(sessionID, { hook_event_name: "PreCompact" })
    },
    "chat.message": async ({ sessionID, agent, model }) => {
      if (parents.has(sessionID)) return
      answering.set(sessionID, { agent, model })
      await ask(sessionID, { hook_event_name: "SessionStart", source: "resume" })
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, parents.get(properties.info.parentID) ?? properties.info.parentID)
      } else if (type === "session.error") {
        answering.delete(properties.sessionID) // as when the user has stopped the agent
      } else if (type === "session.idle") {
        await checkStop(properties.sessionID).catch(() => {})
      }
    },
  }
}
