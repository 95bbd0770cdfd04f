// `/cc-redact` shows the person what `cc-redact status` says, and what the guard did in this conversation.

/** @import { Engine, On } from "../../client.js" */
import { command, outputOf } from "./bridge.js";

/** @param {Engine} $ */
export function startOverview($) {
  return $.command.register({
    name: "cc-redact",
    description: "Show what is protected, and what was masked, asked and refused in this conversation",
    argumentHint: "",
  });
}

/** @param {On} on */
export function registerOverview(on) {
  on("command.run", { command: "cc-redact" }, async ($) => {
    const status = await command($, ["status"]);
    const log = await command($, ["log", `--session=${await $.session.id()}`]);
    // With no program, both say the same.
    const parts = new Set([status, log].map(outputOf));
    return { text: [...parts].join("\n\nIn this conversation\n"), isTextDisplayOnly: true };
  });
}
