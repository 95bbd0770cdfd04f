// The mod's entry. It carries text to cc-redact and back: the program makes every decision.
//
// `install` joins these files into one, so an import takes one line and top-level names must differ.

/** @import { Engine, On } from "../../client.js" */
import { registerContext } from "./context.js";
import { registerEnvSet, startEnvSet } from "./env-set.js";
import { registerEnvSync, startEnvSync } from "./env-sync.js";
import { registerFiles } from "./files.js";
import { registerMasking } from "./masking.js";
import { checkAhead, endOpening } from "./opening.js";
import { registerOverview, startOverview } from "./overview.js";
import { NEEDED_CLIENT, PROGRAM } from "./program.js";
import { decide, registerLastCheck, registerStandby } from "./standby.js";

/** @param {On} on */
export function register(on) {
  registerMasking(on);
  registerLastCheck(on);
  registerFiles(on);
  registerContext(on);
  registerEnvSet(on);
  registerEnvSync(on);
  registerOverview(on);

  on("session.start", async ($, e, next) => {
    if (!e.isInteractive) checkAhead($);
    const [{ hooks = {} }] = await Promise.all([
      $.settings.read(),
      announceMod($),
      startEnvSet($),
      startEnvSync($),
      startOverview($),
    ]);
    // Somebody else's hook may write a secret file when the prompt comes.
    const promptHooks = hooks.UserPromptSubmit?.flatMap((group) => group.hooks) ?? [];
    if (promptHooks.length > (PROGRAM ? 1 : 0)) endOpening();
    // The installed mod has no command hooks but those in the settings.
    if (PROGRAM && !JSON.stringify(hooks).includes("cc-redact")) {
      registerStandby(on);
      await decide($, { hook_event_name: "SessionStart" }).catch(() => {});
    }
    return next(e);
  });
}

/**
 * Tells the command hooks that they can leave mentions to the mod, and that it reads their receipts.
 * An older client may load the mod and yet not show it a mention before the file is read.
 * @param {Engine} $
 */
async function announceMod($) {
  const { version } = await $.session.version();
  await $.env.set("CC_REDACT_MOD", isAtLeast(version, NEEDED_CLIENT) ? "1" : undefined);
}

/**
 * @param {string} version
 * @param {string} wanted
 */
function isAtLeast(version, wanted) {
  // `localeCompare` would load a collator, which slows the start.
  const padded = (/** @type {string} */ text) => text.replace(/\d+/g, (number) => number.padStart(9, "0"));
  return padded(version) >= padded(wanted);
}
