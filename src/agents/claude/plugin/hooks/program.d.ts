// `install` writes these constants at the top of the joined files.

/** The absolute path of the cc-redact that installed the mod. */
export const PROGRAM: string;

/** The oldest client on which every route was seen closed. */
export const NEEDED_CLIENT: string;
