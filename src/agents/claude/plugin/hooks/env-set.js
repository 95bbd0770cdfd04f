// `/env-set KEY [FILE]`: the person types a value into a pane, and it never enters the conversation.

/** @import { Engine, On } from "../client.js" */
import { command, outputOf } from "./bridge.js";

const SET_PANE = "env-set";
const SET_USAGE = "Usage: /env-set KEY [FILE]. The value goes into the pane that opens, never on this line.";

/** @type {{ key: string, file: string } | undefined} */
let wantedEntry;

/** @param {Engine} $ */
export function startEnvSet($) {
  return $.command.register({
    name: "env-set",
    description: "Set a value in .env without showing it to the model",
    argumentHint: "KEY [FILE]",
  });
}

/** @param {On} on */
export function registerEnvSet(on) {
  on("command.run", { command: "env-set" }, async ($, e, next) => {
    // The conversation records the arguments as they are passed on, and people do type a value there.
    await next({ ...e, args: "" });
    return { text: await openSetPane($, e.args), isTextDisplayOnly: true };
  });

  on("ui.render", { component: "Pane", requestId: SET_PANE }, ($, e) => {
    const { Box, Input, Text } = $.ui.resolve(e);
    const entry = wantedEntry;
    if (!entry) return Text({ children: SET_USAGE });
    const field = Input({
      key: "value",
      label: `${entry.key} in ${entry.file}`,
      submitLabel: "save",
      autoFocus: true,
      onSubmit: (value) => void saveValue($, entry, value),
    });
    const hint = Text({ children: "The model won't see this value. Esc cancels.", dimColor: true });
    return Box({ flexDirection: "column", children: [field, hint] });
  });
}

/**
 * @param {Engine} $
 * @param {string} args
 * @returns {Promise<string>} what to tell the person
 */
async function openSetPane($, args) {
  const [, key, file = ".env"] = /^([^\s=]+)(?:\s+([^=]+))?$/.exec(args.trim()) ?? [];
  if (!key) return SET_USAGE;
  if ((await $.session.surfaces()).length === 0) {
    return "There is no screen to type on. Run `cc-redact set FILE KEY` in a terminal.";
  }
  wantedEntry = { key, file: file.replace(/^@/, "").replace(/^(["'])(.*)\1$/, "$2") };
  await $.ui.open({ id: SET_PANE, title: "env-set", focus: true, closeOnEscape: true, rows: 4 });
  $.ui.invalidate("ui.render");
  return "Type the value into the pane.";
}

/**
 * @param {Engine} $
 * @param {{ key: string, file: string }} entry
 * @param {string} value
 */
async function saveValue($, { key, file }, value) {
  // `--stdin` drops one final newline.
  const finished = await command($, ["set", "--stdin", "--", file, key], `${value}\n`);
  $.ui.log(outputOf(finished));
  if (finished.exitCode === 0) await $.ui.close({ id: SET_PANE });
}
