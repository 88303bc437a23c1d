// Sets a run on a terminal beside the others. Its bytes may rightly differ, so they are not compared.
import { stripVTControlCharacters } from "node:util";
import { min } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { durationOf, timePast } from "../../probe/samples.js";
import { crashOf, describeFailure } from "../../probe/symptoms.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Run } from "../observe/observe.js" */
/** @import { Baseline } from "./baseline.js" */

/** A person notices a delay of this many seconds, and start-up times do not differ by as much. */
const NOTICEABLE = 0.5;

/** @param {Run} terminal @param {Recording[]} references @param {Run | undefined} burst @returns {string | undefined} The evidence. */
function heldOutput(terminal, references, burst) {
  const first = terminal.history.find(({ delivered }) => delivered > 0);
  if (!first) return undefined;
  const early = terminal.output.start.subarray(0, Math.min(first.delivered, 200));
  const shown = stripVTControlCharacters(`${early}`).trim().slice(0, 8);
  // A spinner or a message on stderr is not early output.
  const usual = `${itemAt(references, 0).output.start.subarray(0, 400)}`.trim();
  if (shown === "" || !usual.startsWith(shown)) return undefined;
  if (burst) {
    const isHeld = terminal.answered && burst.answered === 0 && burst.output.bytes > 0;
    return isHeld
      ? "it printed nothing until its input ended, though a terminal gets its lines at once"
      : undefined;
  }
  const elsewhere = min(
    references.map((reference) => timePast(reference, 0) ?? durationOf(reference)),
  );
  const isHeld =
    elsewhere > 2 * first.time + NOTICEABLE && durationOf(terminal) > first.time + NOTICEABLE;
  return isHeld
    ? `its first line takes ${elsewhere.toFixed(1)} s, and ${first.time.toFixed(1)} s on a terminal`
    : undefined;
}

/** @param {Run} terminal @param {Baseline} baseline @param {Run | undefined} burst The same input, into a file. @returns {Verdict} */
export function judgeTerminal(terminal, { references }, burst) {
  const first = itemAt(references, 0);
  const held = heldOutput(terminal, references, burst);
  /** @type {Finding[]} */
  const findings = held ? [{ name: "held-output", evidence: held }] : [];
  if (terminal.end?.status === 0 && references.every(({ end }) => end && end.status !== 0)) {
    const evidence = `status 0 there, but into a file ${describeFailure(first)}`;
    findings.push({
      name: "fails-in-pipe",
      evidence,
      cause: "needs-terminal",
      language: crashOf(first, [])?.language,
    });
  }
  if (terminal.end || !first.end) return { findings };
  return { findings, notCompared: "it did not end there, as with a pager or a prompt" };
}

/** @param {Recording} recording A run into an ordinary pipe. @returns {Finding[]} */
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
