// The texts that cc-redact has just checked. The client hands most texts over twice, and each check costs a process.

/** @type {Set<string>} */
const checked = new Set();

/** @param {unknown} text */
export function noteChecked(text) {
  if (typeof text === "string") checked.add(unframed(text));
}

/**
 * A check stands for one further pass.
 * @param {string} text
 */
export function wasChecked(text) {
  return checked.delete(unframed(text));
}

/** For each moment after which cc-redact may know more secrets. */
export function forgetChecked() {
  checked.clear();
}

/**
 * Takes off what the client adds between the two passes: a reminder's tags, Read's line numbers, and blanks.
 * @param {string} text
 */
function unframed(text) {
  return text.replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, "").replace(/^\d{1,5}\t/gm, "").trim();
}
