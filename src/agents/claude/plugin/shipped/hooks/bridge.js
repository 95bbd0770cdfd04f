// Runs cc-redact. src/agents/claude/bridge.rs spells the other end of `ask`.

/** @import { Engine, Finished, HookAnswer, HookEvent } from "../../client.js" */
import { PROGRAM } from "./program.js";

/**
 * @typedef {object} Answer
 * @property {Record<string, string>} [changed]
 * @property {string[]} [clean]
 * @property {string} [path]
 * @property {string} [deny]
 * @property {string} [note]
 * @property {string} [line]
 * @property {string} [receipts]
 * @property {boolean} [is_hooked]
 */

const PATIENCE_MS = 5_000;
const COMMAND_PATIENCE_MS = 60_000;
// Rows wait for each other, so a program that hangs must not be tried for every one of them.
const HANGS_BEFORE_PAUSE = 2;
const PAUSE_MS = 30_000;
const REFUSED = 2;
// How the plugin's launcher says that there is no program.
const NOT_FOUND = 127;

let hangs = 0;
let pausedUntil = 0;
let isFailing = false;
let hasFoundProgram = PROGRAM !== undefined;
/** @type {string | undefined} */
let receipts;

/**
 * Sends one of the mod's own events. Throws unless the program gave a whole answer.
 * @param {Engine} $
 * @param {string} name
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
export function ask($, name, fields) {
  const event = { hook_event_name: name, reads_receipts: true, ...fields };
  return exchange($, event, PATIENCE_MS, { changed: {} }, (finished) => {
    /** @type {Answer} */
    const answer = JSON.parse(succeeded(finished));
    receipts = answer.receipts;
    if (answer.is_hooked && !PROGRAM) restPluginHooks($).catch(() => {});
    if (answer.line) $.ui.log(unsigned(answer.line));
    return answer;
  });
}

/**
 * Sends an event of the command hooks.
 * @param {Engine} $
 * @param {HookEvent} event
 * @returns {Promise<HookAnswer>}
 */
export function askAsHook($, event) {
  return exchange($, { ...event, is_from_mod: true }, COMMAND_PATIENCE_MS, {}, (finished) =>
    finished.exitCode === REFUSED ? { refusal: finished.stderr.trim() } : JSON.parse(succeeded(finished) || "{}"),
  );
}

/**
 * Whether a command hook has left this receipt. See src/agents/claude/receipts.rs.
 * @param {Engine} $
 * @param {string} name
 */
export async function hasReceipt($, name) {
  return Boolean(receipts) && $.fs.exists(`${receipts}/${name}`).catch(() => false);
}

/**
 * Runs a subcommand for the person, in the project's root.
 * @param {Engine} $
 * @param {string[]} args
 * @param {string} stdin
 * @returns {Promise<Finished>}
 */
export async function command($, args, stdin = "") {
  const options = { cwd: await $.session.root(), env: await environment($), timeoutMs: COMMAND_PATIENCE_MS };
  return $.process
    .run([...program($), ...args], { ...options, stdin })
    .catch(() => ({ exitCode: 2, stdout: "", stderr: remedy($) }));
}

/** @param {Finished} finished */
export function outputOf({ stdout, stderr }) {
  return unsigned(stdout + stderr).trim();
}

/**
 * The client puts the mod's name before all that it shows.
 * @param {string} text
 */
export function unsigned(text) {
  return text.replace(/^cc-redact: /, "");
}

/**
 * What stands in place of a text that couldn't be checked.
 * @param {Engine} $
 */
export function withheld($) {
  return `[cc-redact withheld this text, because it couldn't be checked for secrets. ${remedy($)}]`;
}

/** @param {Engine} $ */
function remedy($) {
  const removal = PROGRAM
    ? `run \`cc-redact uninstall\`, or delete ${JSON.stringify($.plugin.root)} and the cc-redact hooks in Claude Code's settings.json`
    : "run `claude plugin uninstall cc-redact`";
  const name = JSON.stringify(PROGRAM ?? "cc-redact");
  return `${name} is missing, failed or didn't answer. To repair it, install cc-redact again. To uninstall, ${removal}.`;
}

/** @param {Engine} $ */
function program($) {
  return PROGRAM ? [PROGRAM] : ["/bin/sh", `${$.plugin.root}/bin/cc-redact`];
}

/**
 * @template T
 * @param {Engine} $
 * @param {HookEvent} event
 * @param {number} timeoutMs
 * @param {T} unguarded the answer where the plugin has never had a program, which its hook tells the person
 * @param {(finished: Finished) => T} read
 * @returns {Promise<T>}
 */
async function exchange($, event, timeoutMs, unguarded, read) {
  const started = Date.now();
  if (started < pausedUntil) throw new Error("cc-redact hangs");
  try {
    const [session_id, cwd, env] = await Promise.all([$.session.id(), $.session.cwd(), environment($)]);
    const stdin = JSON.stringify({ session_id, cwd, ...event });
    // The event names the working directory. Starting there would fail once the agent has deleted it.
    const finished = await $.process.run(program($), { cwd: "/", env, stdin, timeoutMs });
    hasFoundProgram ||= finished.exitCode !== NOT_FOUND;
    const answer = hasFoundProgram ? read(finished) : unguarded;
    hangs = 0;
    showHealth($, false);
    return answer;
  } catch (error) {
    const hasHung = Date.now() - started >= timeoutMs;
    if (hasHung && ++hangs >= HANGS_BEFORE_PAUSE) pausedUntil = Date.now() + PAUSE_MS;
    showHealth($, true);
    throw error;
  }
}

/**
 * Tells the launcher that the hooks of `install` do its work. A client that is started from this one inherits the
 * variable, but has another number.
 * @param {Engine} $
 */
async function restPluginHooks($) {
  await $.env.set("CC_REDACT_HOOKED", (await $.process.hookEnv()).CLAUDE_PID);
}

/** @param {Finished} finished */
function succeeded({ exitCode, stdout }) {
  if (exitCode !== 0) throw new Error(`cc-redact exited with ${exitCode}`);
  return stdout;
}

/**
 * Names the same project as the command hooks get, so that both know the same secrets.
 * @param {Engine} $
 */
async function environment($) {
  try {
    const { CLAUDE_PROJECT_DIR } = await $.process.hookEnv();
    if (CLAUDE_PROJECT_DIR) return { CLAUDE_PROJECT_DIR };
  } catch {
    // Older clients lack the call.
  }
  return { CLAUDE_PROJECT_DIR: await $.session.root() };
}

/**
 * @param {Engine} $
 * @param {boolean} hasFailed
 */
function showHealth($, hasFailed) {
  if (hasFailed === isFailing) return;
  isFailing = hasFailed;
  $.ui.status(hasFailed ? "text is withheld from the model until cc-redact is repaired" : undefined);
  if (hasFailed) $.ui.log(remedy($));
}
