import { describe } from "../shared/errors.js";

/** Something the user gave is wrong. The message names it. */
export class BadInput extends Error {}

/** Ends a case without making it a failure. Any other error from a sample is one. */
export class Outcome extends Error {
  /** @param {"skipped" | "stopped"} state @param {string} reason */
  constructor(state, reason) {
    super(reason);
    this.state = state;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error From node:fs. */
export const causeOf = (error) =>
  ({ EISDIR: "it is a folder", ENOTDIR: "part of the path is not a folder" })[
    String(Object(error).code)
  ] ?? describe(error);
