import { describe } from "../../shared/sys/errno.js";

/** Something the user gave is wrong. The message names it. */
export class BadInput extends Error {}

/** What was waited for did not come in time. */
export class TimedOut extends Error {}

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

/** @param {string} stderr @returns {string} The line most likely to name the cause. */
export function errorLine(stderr) {
  const lines = stderr.split("\n").map((line) => line.trim());
  const named =
    lines.findLast((line) => /^[\w.]*(Error|Exception)\b.*: |^failed printing/.test(line)) ??
    lines.find((line) => /^(Uncaught )?(\w*error|E[A-Z]+)\b.*:/i.test(line));
  return (named ?? lines.findLast(Boolean) ?? "").slice(0, 200);
}

/** A writer that should go on for ever has ended, or was stopped for its memory. */
export class EarlyEnd extends Error {
  /** @param {{ capped: boolean, stderr: string, exitDescription: string, ended?: { status: number | null } | undefined }} writer */
  constructor(writer) {
    super(`${writer.capped ? "" : "ended early: "}${writer.exitDescription}`);
    this.capped = writer.capped;
    this.status = writer.ended?.status;
    this.errorLine = errorLine(writer.stderr);
  }
}
