// `install` writes this constant at the top of the joined files.

/** The absolute path of the cc-redact that installed the mod. */
export const PROGRAM: string;
