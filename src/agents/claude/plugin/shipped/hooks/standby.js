// Does the work of the command hooks when they haven't, as when one mistyped setting has turned them off.
//
// A command hook leaves a receipt for each event that it has answered. See src/agents/claude/receipts.rs.

/** @import { Decided, Engine, HookEvent, On } from "../../client.js" */
import { askAsHook, takeReceipt, unsigned, withheld } from "./bridge.js";
import { forgetChecked, noteChecked } from "./checked.js";
import { PROGRAM } from "./program.js";

/** @type {Set<string>} the calls that were judged at `classic.PreToolUse` */
const judged = new Set();

/**
 * The installed mod has no command hooks but those in the settings. Without them, it starts the session itself.
 * @param {Engine} $
 */
export async function startStandby($) {
  if (!PROGRAM || JSON.stringify((await $.settings.read()).hooks ?? {}).includes("cc-redact")) return;
  await decide($, { hook_event_name: "SessionStart" }).catch(() => {});
}

/** @param {On} on */
export function registerStandby(on) {
  on("classic.PreToolUse", async ($, e, next) => {
    const { tool, tool_use_id, ...tool_input } = e;
    const theirs = await next(e);
    forgetChecked();
    const result = await standIn($, { hook_event_name: "PreToolUse", tool_name: tool, tool_use_id, tool_input }, theirs);
    if (!result.deny) judged.add(tool_use_id);
    return result;
  }).catch(($) => ({ deny: withheld($) }));

  // Under managed settings, the client keeps the `classic` events from a person's mod. This one it still shows.
  on("tool.check", async ($, e, next) => {
    const { tool, tool_use_id, input } = e;
    const theirs = await next(e);
    if (!tool_use_id || judged.delete(tool_use_id) || theirs.decision === "deny") return theirs;
    const event = { hook_event_name: "PreToolUse", tool_name: tool, tool_use_id, tool_input: input };
    const { deny, ask } = await standIn($, { ...event, cannot_redirect: true }, {});
    return deny || ask ? { decision: deny ? "deny" : "ask", reason: deny ?? ask } : theirs;
  }).catch(($) => ({ decision: "deny", reason: withheld($) }));

  // Where the hooks of `install` run too, the plugin's own rest. Another client inherits the variable, but has
  // another number.
  on("turn.start", async ($, e, next) => {
    if (!PROGRAM && (await takeReceipt($, { hook_event_name: "SessionStart" }))) {
      await $.env.set("CC_REDACT_HOOKED", (await $.process.hookEnv()).CLAUDE_PID);
    }
    return next(e);
  });

  // If one of these fails, the text still passes the mod's masking.

  on("classic.PostToolUse", async ($, e, next) => {
    const theirs = await next(e);
    if (!(await takeReceipt($, e))) {
      return (await takeReceipt($, e, "-masked")) ? theirs : joined(theirs, await decide($, e));
    }
    if (!e.tool_response?.isImage) noteChecked(e.tool_response?.stdout ?? e.tool_response?.file?.content);
    return theirs;
  });
  on("classic.PostToolUseFailure", async ($, e, next) => standIn($, e, await next(e)));
  on("classic.UserPromptSubmit", async ($, e, next) => {
    const result = await standIn($, e, await next(e));
    forgetChecked();
    return result;
  });
  on("classic.Stop", async ($, e, next) => standIn($, e, await next(e)));
}

/**
 * @param {Engine} $
 * @param {HookEvent} event
 * @param {Decided} theirs
 */
async function standIn($, event, theirs) {
  return theirs.deny || (await takeReceipt($, event)) ? theirs : joined(theirs, await decide($, event));
}

/**
 * Runs the program as a command hook, and gives its answer in the words of a mod.
 * @param {Engine} $
 * @param {HookEvent} event
 * @returns {Promise<Decided>}
 */
async function decide($, event) {
  const { refusal, systemMessage, hookSpecificOutput = {} } = await askAsHook($, event);
  if (refusal) return event.hook_event_name === "PreToolUse" ? { deny: refusal } : { block: refusal };
  if (systemMessage) $.ui.log(unsigned(systemMessage));
  const { permissionDecision, permissionDecisionReason, additionalContext } = hookSpecificOutput;
  const { updatedInput, updatedToolOutput } = hookSpecificOutput;
  return {
    ...(permissionDecision && { [permissionDecision]: permissionDecision === "allow" || permissionDecisionReason }),
    ...(additionalContext && { additionalContext: [additionalContext] }),
    ...(updatedInput && { updatedInput }),
    ...(updatedToolOutput !== undefined && { updatedToolOutput }),
  };
}

/**
 * Our answer beside that of the person's other hooks. The stricter decision holds.
 * @param {Decided} theirs
 * @param {Decided} ours
 * @returns {Decided}
 */
function joined(theirs, ours) {
  const { deny, ask, allow, ...rest } = { ...theirs, ...ours };
  const notes = [...(theirs.additionalContext ?? []), ...(ours.additionalContext ?? [])];
  const decision = deny ? { deny } : ask === undefined ? allow && { allow } : { ask };
  return { ...rest, ...decision, ...(notes.length > 0 && { additionalContext: notes }) };
}
