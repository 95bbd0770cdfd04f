// `install` puts its own values in place of this file.

/** @type {string | undefined} The cc-redact that installed the mod. The marketplace's plugin looks for one. */
export const PROGRAM = undefined;

/** The oldest client on which every route was seen closed. */
export const NEEDED_CLIENT = "2.1.358";
