import { stripVTControlCharacters } from "node:util";
import { describe } from "../../shared/sys/errno.js";

/** Something the user gave is wrong. The message names it. */
export class BadInput extends Error {}

/** A wait reached its time limit. */
export class TimedOut extends Error {}

/** An Outcome ends a case as skipped or stopped. Any other error from a sample fails the case. */
export class Outcome extends Error {
  /** @param {"skipped" | "stopped"} state @param {string} reason */
  constructor(state, reason) {
    super(reason);
    this.state = state;
  }
}

/**
 * Attaches data to an error. If the error ends a case, the data is saved among the facts of that case.
 * @param {Error} error
 * @param {object} facts
 */
export const withFacts = (error, facts) => Object.assign(error, { facts });

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error An error from node:fs. @returns {string} Its cause, in words. */
export const causeOf = (error) =>
  ({ EISDIR: "it is a folder", ENOTDIR: "part of the path is not a folder" })[
    String(Object(error).code)
  ] ?? describe(error);

/** @param {string} stderr @returns {string} The line most likely to name the cause. */
export function errorLine(stderr) {
  // The lines are cut short, so that no pattern is slow on a long one.
  const lines = stripVTControlCharacters(stderr.slice(-65_536))
    .split("\n")
    .map((line) => line.trim().slice(0, 200));
  const named =
    lines.findLast((line) =>
      /^(error: )?(Uncaught (\(in promise\) )?)?[\w.]*(Error|Exception)\b.*: |^failed printing|\(Errno::/.test(
        line,
      ),
    ) ?? lines.find((line) => /^(Uncaught )?(\w*error|E[A-Z]+)\b.*:/i.test(line));
  // Many error reports end with the runtime's version, a stack frame or a link, which name no cause.
  const said = lines.filter(
    (line) =>
      /\p{L}/u.test(line) &&
      !/^(at |(Bun|Node\.js) v\d|(docs|hint|info): |https?:|\(Use `node )/.test(line),
  );
  return named ?? said.findLast((line) => /error|fail|cannot/i.test(line)) ?? said.at(-1) ?? "";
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
