// Does the work of the command hooks when they haven't, as when one mistyped setting has turned them off.

/** @import { Decided, Engine, HookEvent, On } from "../../client.js" */
import { askAsHook, hasReceipt, unsigned, withheld } from "./bridge.js";

/**
 * Judges each call that no command hook has. The client shows this event to every mod, also under managed settings.
 * @param {On} on
 */
export function registerLastCheck(on) {
  on("tool.check", async ($, e, next) => {
    const { tool, tool_use_id, input } = e;
    const [theirs, isJudged] = await Promise.all([next(e), hasReceipt($, `judged-${tool_use_id}`)]);
    if (isJudged || !tool_use_id || theirs.decision === "deny") return theirs;
    const event = { hook_event_name: "PreToolUse", tool_name: tool, tool_use_id, tool_input: input };
    const ours = await decide($, { ...event, is_last_check: true });
    if (ours.deny) return { decision: "deny", reason: ours.deny };
    return ours.ask ? { decision: "ask", reason: ours.ask } : theirs;
  }).catch(($) => ({ decision: "deny", reason: withheld($) }));
}

/**
 * Takes over all events of the command hooks, for a session that starts without them.
 * @param {On} on
 */
export function registerStandby(on) {
  on("classic.PreToolUse", async ($, e, next) => {
    const { tool, tool_use_id, ...tool_input } = e;
    return joined(await next(e), await decide($, { hook_event_name: "PreToolUse", tool_name: tool, tool_use_id, tool_input }));
  });
  on("classic.PostToolUse", async ($, e, next) => joined(await next(e), await decide($, e)));
  on("classic.PostToolUseFailure", async ($, e, next) => joined(await next(e), await decide($, e)));
  on("classic.UserPromptSubmit", async ($, e, next) => joined(await next(e), await decide($, e)));
  on("classic.Stop", async ($, e, next) => joined(await next(e), await decide($, e)));
}

/**
 * Runs the program as a command hook, and gives its answer in the words of a mod.
 * @param {Engine} $
 * @param {HookEvent} event
 * @returns {Promise<Decided>}
 */
export async function decide($, event) {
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
  const { deny, ask: question, allow, ...rest } = { ...theirs, ...ours };
  const notes = [...(theirs.additionalContext ?? []), ...(ours.additionalContext ?? [])];
  const decision = deny ? { deny } : question === undefined ? allow && { allow } : { ask: question };
  return { ...rest, ...decision, ...(notes.length > 0 && { additionalContext: notes }) };
}
