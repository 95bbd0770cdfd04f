// `/context` sends the memory files to the token counter as they lie on disk, past every hook.

/** @import { Breakdown, On } from "../../client.js" */
import { ask, withheld } from "./bridge.js";

/** @param {On} on */
export function registerContext(on) {
  on("command.run", { command: "context" }, async ($, e, next) => {
    const { breakdown } = (await $.session.usage({ breakdown: "summary" })).context;
    const texts = await Promise.all(breakdown.memoryFiles.map((file) => $.fs.read(file.path)));
    const { changed } = await ask($, "ModOutgoing", { texts });
    if (changed && Object.keys(changed).length === 0) return next(e);
    return { text: estimate(breakdown), isTextDisplayOnly: true };
  }).catch(($, e, next) => (next.called ? next(e) : { text: withheld($), isTextDisplayOnly: true }));
}

/** @param {Breakdown} breakdown */
function estimate({ totalTokens, maxTokens, categories }) {
  return [
    "A memory file holds a secret, so these tokens are estimated here and not counted by the API.",
    `${totalTokens} of ${maxTokens} in use`,
    ...categories.map(({ name, tokens }) => `${name}: ${tokens}`),
  ].join("\n");
}
