// Passes all text bound for the model through cc-redact, and withholds what couldn't be checked.
//
// The client skips a hook that throws and sends the text as it is, so each hook has a `.catch`.

/** @import { Block, Engine, On, Row } from "../../client.js" */
import { ask, withheld } from "./bridge.js";
import { isTooShort, wasChecked } from "./checked.js";
import { refreshSyncPane } from "./env-sync.js";
import { RECURRING, cleanAhead, endOpening } from "./opening.js";

// All but "response", whose rows the model wrote, and "attachment", whose rows have passed `prompt.attachment`.
const DOORS = ["prompt", "command", "tool-result", "tool-message", "delivery", "hook-context", "note", "compaction"];

/** @type {{ texts: string[], recurring: number[], masked: Promise<string[]> } | undefined} the texts that wait for the next process */
let batch;

/** @param {On} on */
export function registerMasking(on) {
  // The client spares us the rows that these don't match: empty ones, and those with no role, which are never sent. It
  // does so only for a matcher with no regular expression.
  on("session.append", { message: { type: "user", role: "user", content: {} } }, maskRow).catch(withholdRow);
  const others = { type: ["assistant", "attachment", "system"], role: ["user", "assistant"], content: {} };
  on("session.append", { door: DOORS, message: others }, maskRow).catch(withholdRow);

  // The texts below aren't such rows, or are sent somewhere else first.

  on("prompt.submit", async ($, e, next) =>
    next(e.command ? e : { ...e, text: await mask($, e.text) }),
  ).catch(($, e, next) => next(e.command ? e : { ...e, text: withheld($) }));

  on("command.run", async ($, e, next) => next({ ...e, args: await mask($, e.args) })).catch(($, e, next) =>
    next({ ...e, args: withheld($) }),
  );

  on("prompt.attachment", async ($, e, next) => {
    const result = await next(e);
    // The date can hold no secret.
    if (!result.text || e.type === "date") return result;
    return { ...result, text: await maskWithOthers($, result.text, RECURRING.includes(e.type)) };
  }).catch(($) => ({ text: withheld($) }));

  on("skill.prompt", async ($, e, next) => {
    const result = await next(e);
    return { ...result, text: await mask($, result.text) };
  }).catch(($) => ({ text: withheld($) }));

  // The client's own tools have its own words, and with these matchers it doesn't call us for each. It lists the
  // user's skills and subagents in rows.
  on("tool.describe", { provider: { tier: ["prepend", "user", "append", "builtin"] } }, maskDescription).catch(withholdDescription);
  on("tool.describe", { provider: { tier: "core" }, mcpServer: {} }, maskDescription).catch(withholdDescription);

  on("prompt.compose", async ($, e, next) => {
    const { sections } = await next(e);
    const texts = await maskAll($, sections.map((section) => section.text), { recurring: [...sections.keys()] });
    return { sections: sections.map((section, index) => ({ ...section, text: texts[index] })) };
  }).catch(async ($, e, next) => {
    // A shared section is the client's own text, the same for every user.
    const { sections } = await next(e);
    return { sections: sections.map((one) => (one.scope === "shared" ? one : { ...one, text: withheld($) })) };
  });
}

/**
 * @param {Engine} $
 * @param {Row} e
 * @param {(e: Row) => Promise<object>} next
 */
async function maskRow($, e, next) {
  if (e.door === "tool-result") refreshSyncPane($);
  const content = await maskBlocks($, e.message.content, e);
  return next(content === e.message.content ? e : { ...e, message: { ...e.message, content } });
}

/**
 * A block that is left out would be put back as it was.
 * @param {Engine} $
 * @param {Row} e
 * @param {(e: Row) => Promise<object>} next
 */
function withholdRow($, e, next) {
  return next({ ...e, message: { ...e.message, content: mapTexts(e.message.content, () => withheld($)) } });
}

/**
 * @template E
 * @param {Engine} $
 * @param {E} e
 * @param {(e: E) => Promise<{ description: string }>} next
 */
async function maskDescription($, e, next) {
  const result = await next(e);
  return { ...result, description: await maskWithOthers($, result.description) };
}

/** @param {Engine} $ */
function withholdDescription($) {
  return { description: withheld($) };
}

/**
 * @param {Engine} $
 * @param {string[]} texts
 * @param {{ agentId?: string, recurring?: number[] }} about the subagent that will read them, and which of them the next
 *   session is likely to send too
 */
async function maskAll($, texts, { agentId, recurring } = {}) {
  const clean = await cleanAhead();
  if (texts.every((text) => isTooShort(text) || clean?.includes(text))) return texts;
  const { changed, note } = await ask($, "ModOutgoing", { texts, recurring: clean && recurring });
  if (!changed) throw new Error("cc-redact didn't check the text");
  if (Object.keys(changed).length > 0) endOpening();
  // Not awaited: rows are stored in order, so the note waits for the row that is being masked.
  if (note) tellModel($, note, agentId).catch(() => {});
  return texts.map((text, index) => changed[index] ?? text);
}

/**
 * @param {Engine} $
 * @param {string} text
 */
async function mask($, text) {
  const [masked] = await maskAll($, [text]);
  return masked;
}

/**
 * The client hands over attachments and tools' descriptions all at once, and those share a process.
 * @param {Engine} $
 * @param {string} text
 */
async function maskWithOthers($, text, mayRecur = false) {
  if ((await cleanAhead())?.includes(text)) return text;
  if (!batch) {
    /** @type {[string[], number[]]} */
    const [texts, recurring] = [[], []];
    const gathered = $.session.id().finally(() => (batch = undefined));
    batch = { texts, recurring, masked: gathered.then(() => maskAll($, texts, { recurring })) };
  }
  const { texts, recurring, masked } = batch;
  const index = texts.push(text) - 1;
  if (mayRecur) recurring.push(index);
  return (await masked)[index];
}

/**
 * Adds a row that the model reads and the person doesn't see.
 * @param {Engine} $
 * @param {string} text
 * @param {string} [agentId]
 */
async function tellModel($, text, agentId) {
  await $.session.append({ message: { type: "user", content: [{ type: "text", text }] }, agentId });
}

/**
 * Sends the texts alone: a row can also hold megabytes of images.
 * @param {Engine} $
 * @param {Block[]} blocks
 * @param {Row} row
 */
async function maskBlocks($, blocks, { door, agentId }) {
  /** @type {string[]} */
  const texts = [];
  mapTexts(blocks, (text) => (texts.push(text), text));
  if (texts.length === 1 && (await wasChecked($, texts[0], { door, call: blocks[0].tool_use_id }))) return blocks;
  const masked = await maskAll($, texts, { agentId });
  if (masked.every((text, index) => text === texts[index])) return blocks;
  let index = 0;
  return mapTexts(blocks, () => masked[index++]);
}

/**
 * @param {Block[]} blocks
 * @param {(text: string) => string} change
 * @returns {Block[]}
 */
function mapTexts(blocks, change) {
  return blocks.map((block) => {
    if (typeof block.text === "string") return { ...block, text: change(block.text) };
    if (typeof block.content === "string") return { ...block, content: change(block.content) };
    if (Array.isArray(block.content)) return { ...block, content: mapTexts(block.content, change) };
    return block;
  });
}
