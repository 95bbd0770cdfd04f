// The two uses of a file that the client settles before any command hook runs.

/** @import { On } from "../../client.js" */
import { ask, unsigned, withheld } from "./bridge.js";

/** @param {On} on */
export function registerFiles(on) {
  // This is `prompt.mention`. A client that doesn't know that name would refuse the whole mod.
  on("prompt.*", { mention: /./ }, async ($, e, next) => {
    const { path = e.path, deny, note } = await ask($, "ModMention", { path: e.path });
    if (deny) {
      // The client would keep the reason for a `{ deny }` to its debug log.
      $.ui.log(unsigned(deny));
      return { type: null, context: [deny] };
    }
    const result = await next({ ...e, path });
    return note && !result.deny ? { ...result, context: [...(result.context ?? []), note] } : result;
  }).catch(($) => ({ deny: withheld($) }));

  // With a regular expression in the matcher, the client would hand us the calls of every tool.
  on("tool.call", { tool: "Edit" }, async ($, e, next) => {
    const { file_path, old_string, new_string } = e;
    if (!old_string.includes("{{REDACTED")) return next(e);
    const { deny } = await ask($, "ModEdit", { tool_input: { file_path, old_string, new_string } });
    return deny ? { deny } : next(e);
  }).catch((_, e, next) => next(e)); // It only explains. The command hook guards the edit.
}
