// Passes OpenCode's events to dd-hooks, and its answers back.
// `dd-hooks init --host opencode` writes this file, and replaces any changes to it.
import { execFile } from "node:child_process";

const { hook, matchers, servers } = JSON.parse(String.raw`{
  "hook": {
    "command": "dd-hooks",
    "args": [
      "hook",
      "--host",
      "opencode",
      "--scope",
      "shared",
      "--edition",
      "2"
    ],
    "timeout": 15,
    "ifMissing": "This project keeps memories for coding agents in .dd/. Install dd-hooks to receive them."
  },
  "matchers": {
    "SessionStart": [
      ""
    ],
    "UserPromptSubmit": [
      ""
    ],
    "PreToolUse": [
      ""
    ],
    "PostToolUse": [
      "(?!(read|grep|glob)\u0024).*"
    ],
    "PostToolUseFailure": [
      "(?!(read|grep|glob)\u0024).*"
    ],
    "Stop": [
      ""
    ]
  },
  "servers": {
    "dd-hooks": {
      "command": "dd-hooks",
      "args": [
        "mcp"
      ]
    }
  }
}`);

const hasArgument = (...words) => process.argv.some((argument) => words.includes(argument));
const isHeadless = hasArgument("run") && !hasArgument("-i", "--interactive");
const TASK_ENDED = /^<task id="([^"]+)" state="(\w+)">/;

// These outlive one instance of the plugin: `opencode run` starts another for a turn that we continue.
const sessions = new Map();
const openCalls = new Map();
const told = new Set();
let isLeaving = false;

function sessionNamed(id) {
  if (!sessions.has(id)) sessions.set(id, { id, source: "resume", held: [] });
  return sessions.get(id);
}

function runHook(payload) {
  const env = { ...process.env, PYTHONPATH: "" };
  const options = { cwd: payload.cwd, env, timeout: hook.timeout * 1000, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(hook.command, hook.args, options, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    child.stdin.on("error", () => {}); // the callback has the cause
    child.stdin.end(JSON.stringify(payload));
  });
}

function textOf(parts) {
  const texts = parts.filter((part) => part.type === "text" && !part.synthetic);
  return texts.map((part) => part.text).join("\n");
}

/** Context waits in the session until a prompt or a tool's result can carry it. */
const takeContext = (session) => session.held.splice(0).join("\n\n");

export const DdHooks = async ({ client, directory }) => {
  let config = {};

  async function tell(message) {
    if (isHeadless) console.error(message);
    else await client.tui.showToast({ body: { message, variant: "warning", duration: 15000 } });
  }

  /** To OpenCode, an exception denies the call or fails the prompt. So none may leave. */
  const guarded =
    (work) =>
    async (...given) => {
      try {
        return await work(...given);
      } catch (error) {
        const cause = error?.killed ? "it timed out" : (error?.code ?? error?.name);
        const message =
          cause === "ENOENT"
            ? hook.ifMissing
            : `dd-hooks: skipped an event (${cause}). Run \`dd-hooks doctor\`.`;
        if (!told.has(message)) await tell(message).catch(() => {});
        told.add(message);
      }
    };

  /** The id of the main agent's session. A subagent has a session of its own. */
  async function mainOf(session) {
    if (!session.main) {
      const { data } = await client.session.get({ path: { id: session.id } });
      session.main = data.parentID ? await mainOf(sessionNamed(data.parentID)) : session.id;
    }
    return session.main;
  }

  const send = guarded(async (session, event, fields = {}) => {
    const isWanted = (matcher) => !matcher || new RegExp(`^(${matcher})$`).test(fields.tool_name);
    if (fields.tool_name && !matchers[event].some(isWanted)) return;
    if (event !== "SessionStart") await session.compacting;
    const main = await mainOf(session);
    const who = { session_id: main, agent_id: main === session.id ? "" : session.id };
    const answer = JSON.parse(
      (await runHook({ hook_event_name: event, cwd: directory, ...who, ...fields })) || "{}",
    );
    if (answer.additionalContext) session.held.push(answer.additionalContext);
    if (answer.systemMessage) await tell(answer.systemMessage).catch(() => {});
    return answer;
  });

  /** OpenCode joins an MCP server's name and its tool's with an underscore, which either may contain. */
  function toolName(tool) {
    const names = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    const [server] = names.filter((name) => tool.startsWith(`${name}_`)).sort((a, b) => b.length - a.length);
    return server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
  }

  async function endCall(session, callID, event, tool_response) {
    const call = openCalls.get(session.id + callID);
    if (openCalls.delete(session.id + callID)) await send(session, event, { ...call, tool_response });
  }

  /** There is no hook that holds a turn, so a report starts another. Gives the last answer to that. */
  async function endTurn(session, message = session.lastMessage) {
    const isFinal = message?.finish && message.finish !== "tool-calls" && !message.error && !message.summary;
    if (!isFinal || session.judged === message.id) return "";
    session.judged = message.id;
    const last_assistant_message = session.said?.messageID === message.id ? session.said.texts.join("\n") : "";
    if ((await send(session, "Stop", { last_assistant_message }))?.decision !== "continue") return "";
    const { agent, providerID, modelID, variant } = message;
    const parts = [{ type: "text", text: takeContext(session) }];
    if (isLeaving) await tell(parts[0].text);
    const body = { agent, model: { providerID, modelID }, variant, parts };
    const { data } = await client.session.prompt({ path: { id: session.id }, body });
    return (await endTurn(session, data.info)) || textOf(data.parts);
  }

  const refusal = guarded(async ({ tool, sessionID, callID }, { args }) => {
    const session = sessionNamed(sessionID);
    const call = { tool_name: toolName(tool), tool_use_id: callID, tool_input: args };
    const answer = await send(session, "PreToolUse", call);
    if (answer?.decision === "deny") return `${answer.reason}\n\n${takeContext(session)}`.trim();
    openCalls.set(sessionID + callID, call);
  });

  const onEvent = {
    "session.created": ({ info }) => {
      sessionNamed(info.id).source = "startup";
    },
    "session.deleted": ({ info }) => sessions.delete(info.id),
    "session.compacted": ({ sessionID }) => {
      const session = sessionNamed(sessionID);
      session.compacting = send(session, "SessionStart", { source: "compact" });
    },
    "session.idle": async ({ sessionID }) => {
      const session = sessionNamed(sessionID);
      if (!isHeadless && session.main === sessionID) await endTurn(session);
    },
    "message.updated": ({ info }) => {
      if (info.role === "assistant") sessionNamed(info.sessionID).lastMessage = info;
    },
    "message.part.updated": async ({ part }) => {
      if (part.state?.status !== "error") return;
      await endCall(sessionNamed(part.sessionID), part.callID, "PostToolUseFailure", {
        output: part.state.error,
      });
    },
    // `opencode run` refuses these, but by now it has stopped listening, and the call would wait for ever.
    "permission.asked": async ({ id, sessionID }) => {
      if (!isLeaving) return;
      const path = { id: sessionID, permissionID: id };
      await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } });
      await tell("dd-hooks: the agent needed a permission to deal with that, and nobody could give it.");
    },
  };

  return {
    config: guarded((given) => {
      config = given;
      config.mcp ??= {};
      for (const [name, { command, args }] of Object.entries(servers)) {
        // The person's own entry stays. A shared registration's, which depends on PATH, gives way.
        const present = config.mcp[name];
        if (!present || present.command?.[0] === "dd-hooks") {
          config.mcp[name] = { ...present, type: "local", command: [command, ...args] };
        }
      }
    }),

    event: guarded(({ event }) => onEvent[event.type]?.(event.properties)),

    "experimental.text.complete": guarded(({ sessionID, messageID }, { text }) => {
      const session = sessionNamed(sessionID);
      if (session.said?.messageID !== messageID) session.said = { messageID, texts: [] };
      session.said.texts.push(text);
    }),

    // The prompt that follows has the skill's text, and not its name.
    "command.execute.before": guarded(({ sessionID, command }) => {
      sessionNamed(sessionID).command = command;
    }),

    "chat.message": guarded(async ({ sessionID }, { message, parts }) => {
      const session = sessionNamed(sessionID);
      if (!session.hasStarted && (await mainOf(session)) === sessionID) {
        session.hasStarted = true;
        await send(session, "SessionStart", { source: session.source });
      }
      const { command } = session;
      delete session.command;
      const [, task, state] = (parts[0]?.synthetic && TASK_ENDED.exec(parts[0].text)) || [];
      if (task) await send(session, "Notification", { task, state });
      if (!textOf(parts)) return;
      await send(session, "UserPromptSubmit", { prompt: textOf(parts), command });
      const text = takeContext(session);
      const id = `${parts.at(-1).id}0`; // parts are shown in the order of their ids
      if (text) parts.push({ type: "text", text, synthetic: true, id, sessionID, messageID: message.id });
    }),

    "tool.execute.before": async (input, output) => {
      const reason = await refusal(input, output);
      if (reason) throw new Error(reason);
    },

    "tool.execute.after": guarded(async ({ tool, sessionID, callID }, result) => {
      const session = sessionNamed(sessionID);
      const { exit, sessionId: subagent, background } = result?.metadata ?? {};
      const output = result?.content ? textOf(result.content) : result?.output;
      await endCall(session, callID, "PostToolUse", { output, exit, task: background ? subagent : undefined });
      if (!result) return;
      if (tool === "task" && subagent && !background) {
        const reply = await endTurn(sessionNamed(subagent));
        if (reply)
          result.output += `\n\nIt then dealt with a project check, and its last answer was:\n${reply}`;
      }
      const text = takeContext(session);
      if (text && result.content)
        result.content.unshift({ type: "text", text }); // a long result loses its end
      else if (text) result.output += `\n\n${text}`;
    }),

    // `opencode run` leaves as soon as the turn ends, and waits only for this.
    dispose: guarded(async () => {
      if (!isHeadless || isLeaving) return;
      isLeaving = true;
      for (const session of [...sessions.values()].filter((each) => each.hasStarted)) {
        const reply = await endTurn(session);
        if (reply && hasArgument("json", "--format=json")) console.error(reply);
        else if (reply) console.log(reply);
      }
    }),
  };
};
