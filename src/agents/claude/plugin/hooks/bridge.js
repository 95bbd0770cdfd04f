// Runs cc-redact. src/claude/bridge.rs spells the other end of `ask`.

/** @import { Engine, Finished } from "../client.js" */
import { PROGRAM } from "./program.js";

/**
 * @typedef {object} Answer
 * @property {Record<string, string>} [changed]
 * @property {string} [path]
 * @property {string} [deny]
 * @property {string} [note]
 * @property {string} [line]
 */

const PATIENCE_MS = 5_000;
const COMMAND_PATIENCE_MS = 60_000;
// Rows wait for each other, so a program that hangs must not be tried for every one of them.
const HANGS_BEFORE_PAUSE = 2;
const PAUSE_MS = 30_000;

let hangs = 0;
let pausedUntil = 0;
let isFailing = false;

/**
 * Sends one event. Throws unless the program gave a whole answer.
 * @param {Engine} $
 * @param {string} name
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
export async function ask($, name, fields) {
  const started = Date.now();
  if (started < pausedUntil) throw new Error("cc-redact hangs");
  try {
    const answer = await exchange($, name, fields);
    hangs = 0;
    showHealth($, false);
    if (answer.line) $.ui.log(unsigned(answer.line));
    return answer;
  } catch (error) {
    const hasHung = Date.now() - started >= PATIENCE_MS;
    if (hasHung && ++hangs >= HANGS_BEFORE_PAUSE) pausedUntil = Date.now() + PAUSE_MS;
    showHealth($, true);
    throw error;
  }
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
    .run([PROGRAM, ...args], { ...options, stdin })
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
  return (
    `${JSON.stringify(PROGRAM)} is missing, failed or didn't answer. To repair it, install cc-redact again. ` +
    `To uninstall, run \`cc-redact uninstall\`, or delete ${JSON.stringify($.plugin.root)} ` +
    "and the cc-redact hooks in Claude Code's settings.json."
  );
}

/**
 * @param {Engine} $
 * @param {string} name
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
async function exchange($, name, fields) {
  const [session_id, cwd, env] = await Promise.all([$.session.id(), $.session.cwd(), environment($)]);
  const stdin = JSON.stringify({ hook_event_name: name, session_id, cwd, ...fields });
  // The event names the working directory. Starting there would fail once the agent has deleted it.
  const { exitCode, stdout } = await $.process.run([PROGRAM], { cwd: "/", env, stdin, timeoutMs: PATIENCE_MS });
  if (exitCode !== 0) throw new Error(`cc-redact exited with ${exitCode}`);
  return JSON.parse(stdout);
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
