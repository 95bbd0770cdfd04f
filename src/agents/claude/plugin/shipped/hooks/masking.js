// Passes all text bound for the model through cc-redact, and withholds what couldn't be checked.
//
// The client skips a hook that throws and sends the text as it is, so each hook has a `.catch`.

/** @import { Block, Engine, On } from "../../client.js" */
import { ask, withheld } from "./bridge.js";
import { noteChecked, wasChecked } from "./checked.js";

/** @type {{ texts: string[], masked: Promise<string[]> } | undefined} the texts that wait for the next process */
let batch;
/** @type {Promise<unknown>} */
let lastBatch = Promise.resolve();

/** @param {On} on */
export function registerMasking(on) {
  on("session.append", async ($, e, next) => {
    if (!goesToModel(e)) return next(e);
    const content = await maskBlocks($, e.message.content, e.agentId);
    return next({ ...e, message: { ...e.message, content } });
  }).catch(($, e, next) => {
    if (!goesToModel(e)) return next(e);
    // A block that is left out would be put back as it was.
    const content = mapTexts(e.message.content, () => withheld($));
    return next({ ...e, message: { ...e.message, content } });
  });

  // The texts below don't pass `session.append`, or are sent somewhere else first.

  on("prompt.submit", async ($, e, next) =>
    next(e.command ? e : { ...e, text: await mask($, e.text) }),
  ).catch(($, e, next) => next(e.command ? e : { ...e, text: withheld($) }));

  on("command.run", async ($, e, next) => next({ ...e, args: await mask($, e.args) })).catch(($, e, next) =>
    next({ ...e, args: withheld($) }),
  );

  on("prompt.attachment", async ($, e, next) => {
    const result = await next(e);
    if (!result.text) return result;
    const text = await mask($, result.text);
    noteChecked(text);
    return { ...result, text };
  }).catch(($) => ({ text: withheld($) }));

  on("skill.prompt", async ($, e, next) => {
    const result = await next(e);
    return { ...result, text: await mask($, result.text) };
  }).catch(($) => ({ text: withheld($) }));

  on("tool.describe", async ($, e, next) => {
    const result = await next(e);
    return isBuiltIn(e) ? result : { ...result, description: await mask($, result.description) };
  }).catch(($, e, next) => (isBuiltIn(e) ? next(e) : { description: withheld($) }));

  on("prompt.compose", async ($, e, next) => {
    const { sections } = await next(e);
    const texts = await maskAll($, sections.map((section) => section.text));
    return { sections: sections.map((section, index) => ({ ...section, text: texts[index] })) };
  }).catch(async ($, e, next) => {
    // A shared section is the client's own text, the same for every user.
    const { sections } = await next(e);
    return { sections: sections.map((one) => (one.scope === "shared" ? one : { ...one, text: withheld($) })) };
  });
}

/**
 * A row without a role is never sent, and a response came from the model.
 * @param {{ door: string, message: { role?: string } }} row
 */
function goesToModel({ door, message }) {
  return message.role !== undefined && door !== "response";
}

/**
 * The client's own tools have its own words. It lists the user's skills and subagents in rows.
 * @param {{ tool: string, provider: { plugin: string } }} described
 */
function isBuiltIn({ tool, provider }) {
  return provider.plugin === "engine" && !tool.startsWith("mcp__");
}

/**
 * @param {Engine} $
 * @param {string[]} texts
 * @param {string} [agentId] the subagent that will read them
 */
async function maskAll($, texts, agentId) {
  if (!texts.some(Boolean)) return texts;
  const { changed, note } = await ask($, "ModOutgoing", { texts });
  if (!changed) throw new Error("cc-redact didn't check the text");
  // Not awaited: rows are stored in order, so the note waits for the row that is being masked.
  if (note) tellModel($, note, agentId).catch(() => {});
  return texts.map((text, index) => changed[index] ?? text);
}

/**
 * The client hands over attachments and tools' descriptions all at once. Those that come while one is checked
 * share the next process.
 * @param {Engine} $
 * @param {string} text
 */
async function mask($, text) {
  if (!batch) {
    /** @type {string[]} */
    const texts = [];
    const masked = lastBatch.then(() => ((batch = undefined), maskAll($, texts)));
    lastBatch = masked.catch(() => {});
    batch = { texts, masked };
  }
  const { texts, masked } = batch;
  const index = texts.push(text) - 1;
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
 * @param {string} [agentId]
 */
async function maskBlocks($, blocks, agentId) {
  /** @type {string[]} */
  const texts = [];
  mapTexts(blocks, (text) => (texts.push(text), text));
  if (texts.every(wasChecked)) return blocks;
  const masked = await maskAll($, texts, agentId);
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
