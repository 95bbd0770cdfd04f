// What cc-redact has checked ahead of a first prompt that follows the start at once. See src/opening.rs.

/** @import { Engine } from "../../client.js" */
import { ask } from "./bridge.js";

const FRESH_FOR_MS = 500;

/** The attachments that the client words itself. Those that quote a file or a hook are never kept. */
export const RECURRING = [
  "environment", "model", "deferred_tools_delta", "agent_listing_delta", "skill_listing", "session_context",
  "remote_session_change",
];

/** @type {Promise<{ clean?: string[], time: number } | void> | undefined} */
let checkedAhead;
let isOver = false;

/** @param {Engine} $ */
export function checkAhead($) {
  // An older program takes this for a call with nothing to mask.
  checkedAhead = ask($, "ModOutgoing", { texts: [], is_ahead: true }).then(
    ({ clean }) => ({ clean, time: Date.now() }),
    () => {},
  );
}

/** The texts that were just found clean, or nothing once the opening is over. It waits for the walk ahead. */
export async function cleanAhead() {
  const checked = await checkedAhead;
  return checked && !isOver && Date.now() - checked.time < FRESH_FOR_MS ? checked.clean : undefined;
}

/** For when cc-redact may come to know a secret that it didn't know then. */
export function endOpening() {
  isOver = true;
}
