// This plugin decides nothing. It hands each of OpenCode's events to agent-guard, and does what that answers.
import { spawn } from "node:child_process"

const loaded = Symbol.for("agent-guard")

// start runs the command of an event, and rejects unless it has given an answer.
function start(event, payload, cwd) {
  return new Promise((resolve, reject) => {
    const { command, timeout } = settings.hooks[event][0]
    const guard = spawn("/bin/sh", ["-c", command], { cwd })
    const timer = setTimeout(() => {
      guard.kill("SIGKILL")
      reject(new Error(`it gave no answer within ${timeout} seconds`))
    }, timeout * 1000)
    const stdout = []
    const stderr = []
    guard.stdout.on("data", (chunk) => stdout.push(chunk))
    guard.stderr.on("data", (chunk) => stderr.push(chunk))
    guard.stdin.on("error", () => {}) // the exit code tells
    guard.on("error", reject)
    guard.on("close", (code) => {
      clearTimeout(timer)
      try {
        const answer = JSON.parse(Buffer.concat(stdout).toString() || "{}")
        if (code === 0 || answer.decision === "deny") return resolve(answer)
      } catch {} // what is not JSON is no answer
      reject(new Error(Buffer.concat(stderr).toString().trim() || `it ended with ${code} and no answer`))
    })
    guard.stdin.end(JSON.stringify({ event, ...payload }))
  })
}

// A slot is a text that the model will read, as the object that holds it and its key.
function slotsOf(result) {
  if (!Array.isArray(result?.content)) return typeof result?.output === "string" ? [[result, "output"]] : []
  return result.content.map((item) => [item.resource ?? item, "text"]).filter(([holder]) => typeof holder.text === "string")
}

export const AgentGuard = async (opencode) => {
  if (opencode[loaded]) return {} // it is installed for the user and for the project
  opencode[loaded] = true
  const { client, directory, worktree } = opencode
  const sessions = new Map() // what is known of each: its parent, its agent, the call that started it, and whether it is new
  const running = new Map() // the calls that were allowed and have not returned
  const errors = new Map() // the texts of failed calls, as the model may read them
  let servers = []

  const session = (id) => sessions.get(id) ?? sessions.set(id, {}).get(id)

  async function describe(id) {
    const known = session(id)
    if (!known.found) {
      const { data } = await client.session.get({ path: { id } })
      if (!data) return undefined
      Object.assign(known, { found: true, parentID: data.parentID, agent: known.agent ?? data.agent })
    }
    return known
  }

  function warn(message) {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  async function ask(event, sessionID, payload) {
    let rootID = sessionID
    for (let above = sessionID; above; above = session(rootID).parentID) {
      if (!(await describe(above))) throw new Error("OpenCode does not know the session")
      rootID = above
    }
    const root = session(rootID)
    if (event !== "session.start") {
      await (root.started ??= ask("session.start", rootID, { source: root.isNew ? "startup" : "resume" }).catch((cause) => warn(failure(cause))))
    }
    const { agent, startedBy } = session(sessionID)
    const answer = await start(event, { rootID, sessionID, agent, startedBy, directory, worktree, servers, ...payload }, directory)
    if (answer.systemMessage) warn(answer.systemMessage)
    return answer
  }

  const failure = ({ message }) => (message.startsWith("agent-guard") ? message : `agent-guard could not be asked [guard.failure]: ${message}`)

  // review has a call's result checked, and reports whether it was changed. What cannot be checked is withheld.
  async function review(sessionID, call, slots) {
    const texts = slots.map(([holder, key]) => holder[key])
    const answer = await ask("tool.execute.after", sessionID, { ...call, texts }).catch((cause) => ({
      texts: [`The call ran, but its result is withheld. ${failure(cause)}`],
    }))
    if (answer.texts) slots.forEach(([holder, key], i) => (holder[key] = answer.texts[i] ?? ""))
    if (answer.notice && slots.length > 0) {
      const [holder, key] = slots[0] // OpenCode may cut the end off
      holder[key] = `${answer.notice}\n\n${holder[key]}`
    }
    return answer.texts !== undefined
  }

  return {
    async config(config) {
      servers = Object.keys(config.mcp ?? {})
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created") session(properties.info.id).isNew = true
      const part = type === "message.part.updated" && properties.part
      if (part?.tool === "task" && part.state?.metadata?.sessionId) session(part.state.metadata.sessionId).startedBy = part.callID
    },

    async "shell.env"({ sessionID }, { env }) {
      while (sessionID && session(sessionID).parentID) sessionID = session(sessionID).parentID
      if (sessionID) env.AGENT_GUARD_SESSION = sessionID
    },

    async "command.execute.before"({ sessionID, command, arguments: typed }) {
      session(sessionID).typed = `/${command} ${typed}` // the prompt that follows is the command's own text
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const known = session(sessionID)
      const texts = parts.filter((part) => part.type === "text")
      const prompt = known.typed ?? texts.filter((part) => !part.synthetic).map((part) => part.text).join("\n")
      const news = texts.find((part) => part.synthetic && part.text.startsWith("<task id=") && texts.length === 1)
      Object.assign(known, { agent: message.agent, typed: undefined })
      const answer = await ask("chat.message", sessionID, { prompt, texts: news ? [news.text] : [] }).catch((cause) => {
        warn(failure(cause))
        return news ? { decision: "deny", reason: failure(cause) } : {}
      })
      // OpenCode reads the files that a prompt names with @ itself.
      for (const [i, part] of texts.entries()) {
        const [, args] = (part.synthetic && part.text.match(/^Called the Read tool with the following input: (\{.*\})$/s)) || []
        if (args && texts[i + 1]?.synthetic) await review(sessionID, { tool: "read", callID: part.id, args }, [[texts[i + 1], "text"]])
      }
      if (answer.decision === "deny") texts.forEach((part) => (part.text = answer.reason))
      else if (answer.notice && texts.length > 0) texts[0].text += `\n\n${answer.notice}`
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const call = { tool, callID, args }
      let answer
      try {
        const resumed = tool === "task" && args?.task_id ? await describe(args.task_id) : undefined
        if (resumed) call.resumes = { parentID: resumed.parentID, agent: resumed.agent }
        answer = await ask("tool.execute.before", sessionID, call)
      } catch (cause) {
        answer = { decision: "deny", reason: failure(cause) }
      }
      if (answer.decision === "deny") throw new Error(answer.reason)
      running.set(callID, call)
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const call = running.get(callID) ?? { tool, callID, args }
      running.delete(callID)
      const structured = { text: JSON.stringify(result?.structuredContent) }
      const slots = slotsOf(result).concat(structured.text ? [[structured, "text"]] : [])
      if (await review(sessionID, call, slots)) {
        // These copies are for display, and are stored with the session.
        for (const key of ["output", "preview"]) if (result?.metadata?.[key]) result.metadata[key] = result.output
        delete result?.metadata?.display
        delete result?.structuredContent
      }
    },

    // A call that fails has no event of its own, so its text is checked on the way to the model.
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const part of messages.flatMap((message) => message.parts)) {
        if (part.type !== "tool" || part.state.status !== "error") continue
        const printed = part.state.metadata?.interrupted && typeof part.state.metadata.output === "string"
        const [holder, key] = printed ? [part.state.metadata, "output"] : [part.state, "error"]
        const call = running.get(part.callID)
        running.delete(part.callID)
        if (!errors.has(part.id) && (call || !/^(Error: )?agent-guard /.test(holder[key]))) {
          await review(part.sessionID, { ...(call ?? { tool: part.tool, callID: part.callID, earlier: true }), failed: true }, [[holder, key]])
          errors.set(part.id, holder[key])
        }
        holder[key] = errors.get(part.id) ?? holder[key]
      }
    },

    async dispose() {
      for (const [id, { started }] of sessions) if (started) await ask("session.end", id, {}).catch(() => {})
    },
  }
}
