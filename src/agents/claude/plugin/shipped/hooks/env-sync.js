// `/env-sync …` runs `cc-redact env-sync …`, and `/env-sync pane` keeps the open findings in view.

/** @import { Engine, On } from "../../client.js" */
import { command, outputOf } from "./bridge.js";

/** @typedef {{ enabled: boolean, mode: string, findings: { name: string, file: string, line: number }[] }} Report */

const SYNC_PANE = "env-sync";

let hasSyncPane = false;

/** @param {Engine} $ */
export async function startEnvSync($) {
  const registered = $.command.register({
    name: "env-sync",
    description: "Show the variables that .env.example lacks, or change how they are reported",
    argumentHint: "[on | off | mode note | mode deny | check | pane]",
  });
  // A pane outlives a reload of the mod.
  await Promise.all([registered, isSyncPaneOpen($).then((isOpen) => announcePane($, isOpen))]);
}

/** @param {On} on */
export function registerEnvSync(on) {
  on("command.run", { command: "env-sync" }, async ($, e) => {
    const words = e.args.split(/\s+/).filter(Boolean);
    if (words.join(" ") === "pane") return { text: await toggleSyncPane($), isTextDisplayOnly: true };
    const finished = await command($, ["env-sync", ...words]);
    refreshSyncPane($);
    return { text: outputOf(finished), isTextDisplayOnly: true, exitCode: finished.exitCode };
  });

  on("ui.render", { component: "Pane", requestId: SYNC_PANE }, async ($, e) => {
    const { Box, Text } = $.ui.resolve(e);
    const finished = await command($, ["env-sync", "--json"]);
    const [heading, ...lines] = finished.stdout ? paneLines(JSON.parse(finished.stdout)) : [outputOf(finished)];
    const children = [Text({ children: heading, bold: true }), ...lines.map((line) => Text({ children: line }))];
    return Box({ flexDirection: "column", children });
  });

  on("ui.close", { id: SYNC_PANE }, async ($, e, next) => {
    await announcePane($, false);
    return next(e);
  });

  on("turn.complete", async ($, e, next) => {
    refreshSyncPane($);
    return next(e);
  });
}

/**
 * @param {Engine} $
 * @returns {Promise<string>} what to tell the person
 */
async function toggleSyncPane($) {
  if ((await $.session.surfaces()).length === 0) return "There is no screen to show the pane on.";
  const wasOpen = await isSyncPaneOpen($);
  await (wasOpen ? $.ui.close({ id: SYNC_PANE }) : $.ui.open({ id: SYNC_PANE, title: "env-sync" }));
  // The mod's `ui.close` hook doesn't hear the mod's own call.
  await announcePane($, !wasOpen);
  return wasOpen ? "Findings go to the transcript again." : "Findings go to the pane. `/env-sync pane` closes it.";
}

/** @param {Engine} $ */
async function isSyncPaneOpen($) {
  return (await $.ui.panes()).some((pane) => pane.id === SYNC_PANE);
}

/**
 * The command hooks have measured the findings by the time of a tool's result, and by the end of a turn.
 * @param {Engine} $
 */
export function refreshSyncPane($) {
  if (hasSyncPane) $.ui.invalidate("ui.render");
}

/**
 * Tells the command hooks whether to keep findings out of the transcript.
 * @param {Engine} $
 * @param {boolean} isOpen
 */
function announcePane($, isOpen) {
  hasSyncPane = isOpen;
  return $.env.set("CC_REDACT_PANE", isOpen ? "1" : undefined);
}

/** @param {Report} report */
function paneLines({ enabled, mode, findings }) {
  if (!enabled) return ["env-sync is off"];
  const lines = findings.map(({ name, file, line }) => `${name} (${file.replace(/\p{Cc}/gu, "?")}:${line})`);
  return [`env-sync, mode ${mode}: ${lines.length || "nothing"} missing`, ...lines];
}
