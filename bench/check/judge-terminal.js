// Sets a run on a terminal beside the others. Its bytes may rightly differ, and are not compared.
import { stripVTControlCharacters } from "node:util";
import { min } from "simple-statistics";
import { errorLine } from "../base/errors.js";
import { itemAt } from "../base/lists.js";
import { crashOf, describeEnd } from "../probe/symptoms.js";
import { durationOf, timePast } from "./profile.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Finding, Verdict } from "./findings.js" */
/** @import { Basis } from "./judge-delivery.js" */

/** Seconds of delay that a person would notice, and that start-up times do not differ by. */
const NOTICEABLE = 0.5;

/**
 * @param {Recording & { answered?: number }} terminal
 * @param {Recording[]} references
 * @param {(Recording & { answered?: number }) | undefined} slowInput The same input, into a file.
 * @returns {string | undefined}
 */
function heldOutput(terminal, references, slowInput) {
  const first = terminal.history.find(({ delivered }) => delivered > 0);
  if (!first) return undefined;
  const shown = stripVTControlCharacters(
    `${terminal.output.start.subarray(0, Math.min(first.delivered, 200))}`,
  )
    .trim()
    .slice(0, 8);
  // A spinner or a message on stderr is no early output.
  if (
    shown === "" ||
    !`${itemAt(references, 0).output.start.subarray(0, 400)}`.trim().startsWith(shown)
  )
    return undefined;
  if (slowInput)
    return terminal.answered && slowInput.answered === 0
      ? "only a terminal gets its lines before more input comes"
      : undefined;
  const elsewhere = min(
    references.map((reference) => timePast(reference, 0) ?? durationOf(reference)),
  );
  const isHeld =
    elsewhere > 2 * first.time + NOTICEABLE && durationOf(terminal) > first.time + NOTICEABLE;
  return isHeld
    ? `its first line takes ${elsewhere.toFixed(1)} s, and ${first.time.toFixed(1)} s on a terminal`
    : undefined;
}

/** @param {Recording} terminal @param {Basis} basis @param {Recording | undefined} slowInput @returns {Verdict} */
export function judgeTerminal(terminal, { references }, slowInput) {
  const first = itemAt(references, 0);
  const held = heldOutput(terminal, references, slowInput);
  /** @type {Finding[]} */
  const findings = held ? [{ name: "held-output", evidence: held }] : [];
  if (terminal.end?.status === 0 && references.every(({ end }) => end && end.status !== 0)) {
    const said = errorLine(`${first.errors.start}`);
    const evidence = `status 0 there, but into a file ${describeEnd(first.end)}${said && `: ${said}`}`;
    findings.push({ name: "fails-in-pipe", evidence, language: crashOf(first, [])?.language });
  }
  if (findings.length > 0 || terminal.end || !first.end) return { findings };
  return { findings, notCompared: "it did not end there, as with a pager or a prompt" };
}

/** @param {Recording} recording Into an ordinary pipe. @returns {Finding[]} */
export function notesOnPipe({ output, leftNonBlocking }) {
  /** @type {Finding[]} */
  const notes = [];
  const text = output.start.toString("latin1", 0, 2 ** 20);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: escape codes are what it looks for
  if (!text.includes("\0") && /\x1b\[[\d;?]{0,16}[A-HJKSTfhlm]/.test(text))
    notes.push({
      name: "terminal-codes",
      evidence: "it sends colours or cursor moves into a pipe",
    });
  if (leftNonBlocking)
    notes.push({
      name: "leaves-non-blocking",
      evidence: "the pipe's next writer may fail with EAGAIN",
    });
  return notes;
}
