// Which texts need no further check. The command hooks see many of them first, and each check costs a process.

/** @import { Engine } from "../../client.js" */
import { hasReceipt } from "./bridge.js";

// As in src/secrets/caught.rs.
const SHORTEST_TEXT = 4;

/**
 * Whether cc-redact would pass the text unread.
 * @param {string} text
 */
export function isTooShort(text) {
  return text.length < SHORTEST_TEXT && new TextEncoder().encode(text).length < SHORTEST_TEXT;
}

/**
 * Whether this very text has just been checked by a command hook that found nothing in it.
 * @param {Engine} $
 * @param {string} text
 * @param {{ door: string, call?: string }} row
 */
export async function wasChecked($, text, { door, call = "" }) {
  if (isTooShort(text)) return true;
  // Read puts a number before each line.
  const plain = text.replace(/^\d{1,5}\t/gm, "").trim();
  return (door === "prompt" || door === "tool-result") && hasReceipt($, `clean-${call}-${await digest(plain)}`);
}

/** @param {string} text */
async function digest(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
