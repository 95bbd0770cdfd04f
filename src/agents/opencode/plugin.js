// Hands OpenCode's calls and texts to cc-redact. `cc-redact install --agent opencode` writes this file.
// OpenCode skips a plugin that throws while it loads, and says nothing. So loading only defines functions.

/* global Bun, Buffer, PROGRAM, FAILED */
/** @import { Answer, Context, Hooks, Part, Slot } from "./client.js" */

const PATIENCE_MS = 60_000;
const MOST_REMEMBERED = 20_000;
const TITLE_LENGTH = 60;

/**
 * @param {Context} context
 * @returns {Promise<Hooks>}
 */
export const CcRedact = async (context) => {
  /** The whole history comes by before each request. This maps each text in it to its masked form. */
  const checked = new Map();
  const sessions = new Set();
  /** The calls that the model made, unlike the person's `!command`. */
  const calls = new Set();

  /**
   * Sends one event. Where the program gives no whole answer, this is a refusal.
   * @param {string} name
   * @param {object} fields
   * @returns {Promise<Answer>}
   */
  async function ask(name, fields) {
    /** @type {Answer} */
    let answer = { deny: FAILED, line: FAILED };
    try {
      const stdin = Buffer.from(JSON.stringify({ ...fields, hook_event_name: name, cwd: context.directory }));
      const child = Bun.spawn([PROGRAM, "hook", "opencode"], { cwd: "/", stdin, stderr: "ignore", timeout: PATIENCE_MS });
      const parsed = JSON.parse(await Bun.readableStreamToText(child.stdout));
      if ((await child.exited) === 0 && parsed?.constructor === Object) answer = parsed;
    } catch {
      // The refusal stands.
    }
    // Without a terminal there is nobody to tell.
    if (answer.line) context.client.tui.showToast({ body: { message: answer.line, variant: "info" } }).catch(() => {});
    return answer;
  }

  /**
   * Masks the texts in place.
   * @param {Slot[]} slots
   * @param {string | undefined} sessionID
   */
  async function mask(slots, sessionID) {
    const filled = slots.filter(([owner, field]) => typeof owner?.[field] === "string");
    const texts = filled.map(([owner, field]) => owner[field]);
    const masked = new Map(texts.map((text) => [text, checked.get(text)]));
    const value = [...masked.keys()].filter((text) => masked.get(text) === undefined);
    const answer = value.length > 0 ? await ask("outgoing", { sessionID, value }) : {};
    if (checked.size > MOST_REMEMBERED) checked.clear();
    value.forEach((text, index) => {
      masked.set(text, answer.deny ?? answer.value?.[index] ?? text);
      if (!answer.deny) checked.set(text, masked.get(text));
    });
    filled.forEach(([owner, field], index) => (owner[field] = masked.get(texts[index])));
    return answer.note;
  }

  /**
   * @param {Part} part
   * @param {boolean} isFromModel
   * @returns {Slot[]}
   */
  function slotsOf(part, isFromModel) {
    const { state } = part;
    if (!state) return isFromModel ? [] : [[part, "text"], [part, "prompt"]];
    const typed = calls.has(part.callID) ? undefined : state.input;
    return [[state, "output"], [state, "error"], [state.metadata, "output"], [typed, "command"]];
  }

  /**
   * The request for a title also takes along the output of a `!command` before the first prompt, past every hook.
   * A session that has a title makes no such request.
   * @param {string} id
   * @param {string} prompt
   */
  async function forestallTitle(id, prompt) {
    const { session } = context.client;
    const [own, earlier] = await Promise.all([session.get({ path: { id } }), session.messages({ path: { id }, query: { limit: 1 } })]);
    if (!earlier.data?.length || !own.data?.title.startsWith("New session - ")) return;
    await session.update({ path: { id }, body: { title: prompt.trim().split("\n")[0].slice(0, TITLE_LENGTH) || "Untitled" } });
  }

  return {
    async "tool.execute.before"(call, { args }) {
      calls.add(call.callID);
      const { deny } = await ask("before", { ...call, args });
      if (deny) throw new Error(deny);
    },

    // The last two fields are an MCP server's.
    async "tool.execute.after"(call, result) {
      const { output, content, structuredContent } = result ?? {};
      const { deny, value, note } = await ask("after", { ...call, value: { output, content, structuredContent } });
      if (deny) throw new Error(deny);
      if (!result) return;
      Object.assign(result, value);
      if (note && result.content) result.content.push({ type: "text", text: note });
      else if (note) result.output += `\n\n${note}`;
    },

    // The request for a title is made from these parts, and skips the hook on the history.
    async "chat.message"({ sessionID }, { parts }) {
      const isFirst = !sessions.has(sessionID);
      if (isFirst) await ask("start", { sessionID });
      sessions.add(sessionID);
      const { note } = await ask("prompt", { sessionID });
      for (const part of parts) {
        const path = part.synthetic && part.text?.match(/^<path>(.*)<\/path>\n<type>file</)?.[1];
        if (path) part.text = (await ask("mention", { sessionID, path })).deny ?? part.text;
      }
      const notes = [note, await mask(parts.flatMap((part) => slotsOf(part, false)), sessionID)].filter(Boolean);
      const last = parts.findLast((part) => part.type === "text");
      if (isFirst) await forestallTitle(sessionID, last?.text ?? "");
      if (last && notes.length > 0) parts.push({ ...last, id: `${last.id}n`, synthetic: true, text: notes.join("\n") });
    },

    // Only this hook sees the error of a tool, and the person's `!command`.
    async "experimental.chat.messages.transform"(_, { messages }) {
      const slots = messages.flatMap(({ info, parts }) => parts.flatMap((part) => slotsOf(part, info.role === "assistant")));
      await mask(slots, messages[0]?.info.sessionID);
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      await mask(system.map((_, index) => [system, index]), sessionID);
    },

    async event({ event }) {
      if (event.type === "session.idle") await ask("idle", event.properties);
    },
  };
};
