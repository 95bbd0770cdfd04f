// `/env-set KEY [FILE]`: the person types a value into a pane, and it never enters the conversation.

/** @import { Engine, On } from "../../client.js" */
import { command, outputOf } from "./bridge.js";

const SET_PANE = "env-set";
const SET_USAGE = "Usage: /env-set KEY [FILE]. The value goes into the pane that opens, never on this line.";

// A key is in single quotes as in a shell, or is one word whose names may be in double quotes.
// A `=` after it means that the value was typed here.
const SET_WORDS = /^(?:'(.+?)'|((?:"[^"]*"|[^\s="])+))(?:\s+(?!--string$)([^=\s].*?))?(\s+--string)?$/;

/** @typedef {{ key: string, file: string, flags: string[], failure?: string }} WantedEntry */

/** @type {WantedEntry | undefined} */
let wantedEntry;

/** @param {Engine} $ */
export function startEnvSet($) {
  return $.command.register({
    name: "env-set",
    description: "Set a value in .env, or another secret file, without showing it to the model",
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
    const failure = entry.failure ? [Text({ children: `Not saved: ${entry.failure}`, bold: true })] : [];
    return Box({ flexDirection: "column", children: [field, ...failure, hint] });
  });
}

/**
 * @param {Engine} $
 * @param {string} args
 * @returns {Promise<string>} what to tell the person
 */
async function openSetPane($, args) {
  const [, quotedKey, key = quotedKey, file = ".env", asText] = SET_WORDS.exec(args.trim()) ?? [];
  if (!key) return SET_USAGE;
  if ((await $.session.surfaces()).length === 0) {
    return "There is no screen to type on. Run `cc-redact set FILE KEY` in a terminal.";
  }
  wantedEntry = { key, file: file.replace(/^@/, "").replace(/^(["'])(.*)\1$/, "$2"), flags: asText ? ["--string"] : [] };
  await $.ui.open({ id: SET_PANE, title: "env-set", focus: true, closeOnEscape: true, rows: 8 });
  $.ui.invalidate("ui.render");
  return "Type the value into the pane.";
}

/**
 * @param {Engine} $
 * @param {WantedEntry} entry
 * @param {string} value
 */
async function saveValue($, entry, value) {
  // `--stdin` drops one final newline.
  const finished = await command($, ["set", "--stdin", ...entry.flags, "--", entry.file, entry.key], `${value}\n`);
  if (finished.exitCode !== 0) {
    entry.failure = outputOf(finished) || `cc-redact exited with ${finished.exitCode}`;
    return $.ui.invalidate("ui.render");
  }
  $.ui.log(outputOf(finished));
  await $.ui.close({ id: SET_PANE });
}
