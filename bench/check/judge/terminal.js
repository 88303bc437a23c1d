// Sets a run on a terminal beside the runs into a file. Most programs buffer their output only off a
// terminal, so a terminal shows what they mean to print, and when. Colours and layout may rightly differ.
import { stripVTControlCharacters } from "node:util";
import { min } from "simple-statistics";
import { itemAt } from "../../base/lists.js";
import { durationOf, timePast } from "../../probe/samples.js";
import { crashOf, endsAsUsual, lastWords } from "../../probe/symptoms.js";
import { enoughOf, profileOf } from "../profile.js";
import { varies } from "./output.js";
import { formOf, isBinary, isKept, remembered, tally } from "./text.js";

/** @import { Output } from "../../probe/capture.js" */
/** @import { Recording } from "../../probe/session.js" */
/** @import { Evidence, NotCompared } from "../evidence.js" */
/** @import { Finding, Verdict } from "../findings.js" */
/** @import { Run } from "../observed.js" */
/** @import { Baseline } from "./baseline.js" */

/** A person notices a delay of this many seconds, and start-up times do not differ by as much. */
const NOTICEABLE = 0.5;

/** @param {Run} terminal @param {Recording[]} references @param {Run | undefined} burst @returns {Evidence | undefined} */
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
    return isHeld ? { kind: "held-all" } : undefined;
  }
  const seconds = min(references.map((run) => timePast(run, 0) ?? durationOf(run)));
  const isHeld =
    seconds > 2 * first.time + NOTICEABLE && durationOf(terminal) > first.time + NOTICEABLE;
  return isHeld ? { kind: "late-start", seconds, onTerminal: first.time } : undefined;
}

/** @param {Recording[]} runs */
const unlikeFirst = (runs) => runs.filter(({ output }) => output.hash !== runs[0]?.output.hash);

const linesOf = remembered(({ start }) => stripVTControlCharacters(`${start}`).split(/\r?\n/));

/**
 * Looks for the terminal's lines in a file, in another order or with some of them repeated.
 * @param {Recording[]} terminals
 * @param {Recording[]} files
 * @returns {Verdict}
 */
function compareLines(terminals, files) {
  const { output, errors } = itemAt(files, 0);
  const isComparable = (/** @type {Recording} */ run) =>
    run.end && isKept(run.output) && !isBinary(run.output) && endsAsUsual(run, files);
  const isPlain = itemAt(terminals, 0).output.hash === output.hash;
  if (isPlain || ![...terminals, ...files].every(isComparable)) return { findings: [] };
  // Where values vary between runs, lines are known by their forms.
  const isSteady = !varies(files);
  const keyOf = isSteady ? (/** @type {string} */ line) => line : formOf;
  /** @param {Output} from Blank lines are layout, and are left out. */
  const rowsOf = (from) =>
    linesOf(from)
      .map((text, i) => ({ text, key: keyOf(text), number: i + 1 }))
      .filter(({ text }) => text.trim());
  const keysOf = (/** @type {{ key: string }[]} */ rows) => rows.map(({ key }) => key);
  const rows = rowsOf(output);
  const inFile = keysOf(rows);
  const counts = tally(inFile);
  // The terminal gets stderr as well.
  const messages = new Set(linesOf(errors).map(formOf));
  const stdoutOf = (/** @type {Recording} */ run) =>
    rowsOf(run.output).filter(({ key }) => counts.has(key) || !messages.has(formOf(key)));
  const shown = stdoutOf(itemAt(terminals, 0));
  const meant = keysOf(shown);
  const meantCounts = tally(meant);
  const hasAll = [...meantCounts].every(([key, times]) => times <= (counts.get(key) ?? 0));
  const at = inFile.findIndex((key, i) => key !== meant[i]);
  if (at < 0 || !hasAll || meantCounts.size < counts.size) return { findings: [] };

  const isSame = (/** @type {string[]} */ a, /** @type {string[]} */ b) =>
    a.length === b.length && a.every((key, i) => key === b[i]);
  const isAlways =
    unlikeFirst(terminals).every((run) => isSame(keysOf(stdoutOf(run)), meant)) &&
    unlikeFirst(files).every((run) => isSame(keysOf(rowsOf(run.output)), inFile));
  if (!isAlways) return { findings: [], notCompared: { kind: "order-varies" } };

  if (inFile.length === meant.length) {
    const { key, number: onTerminal } = itemAt(shown, at);
    const { text, number: line } = itemAt(rows, inFile.indexOf(key, at));
    /** @type {Evidence} */
    const evidence = { kind: "moved-line", text, isSteady, line, onTerminal };
    return { findings: [{ name: "out-of-order", evidence, cause: "overtaken" }] };
  }
  // More lines of one form are no repeats, unless they are copies.
  const copies = tally(rows.map(({ text }) => text));
  if (rows.length - copies.size < inFile.length - meant.length) return { findings: [] };
  const place = inFile.findIndex((key) => counts.get(key) !== meantCounts.get(key));
  const { text, key } = itemAt(rows, place);
  const [times = 0, onTerminal = 0] = [counts.get(key), meantCounts.get(key)];
  /** @type {Evidence} */
  const evidence = { kind: "doubled-line", text, isSteady, times, onTerminal };
  return { findings: [{ name: "wrong-bytes", evidence, cause: "buffer-copied" }] };
}

/** @param {Run} terminal A run that did not end. @param {Recording[]} references @returns {NotCompared} */
function whyStopped({ output: { bytes }, history }, references) {
  if (bytes > enoughOf(profileOf(references)))
    return { kind: "flooded-terminal", bytes, usual: itemAt(references, 0).output.bytes };
  const { time, delivered } = itemAt(history, -1);
  const before = history.findLast((moment) => moment.time <= time - NOTICEABLE);
  return before && before.delivered < delivered
    ? { kind: "slow-on-terminal", seconds: time }
    : { kind: "stays-on-terminal" };
}

/**
 * @param {Run} terminal
 * @param {Baseline} baseline
 * @param {{ burst: Run | undefined, again: Run[] }} others The same input into a file, and more runs on a terminal.
 * @returns {Verdict}
 */
export function judgeTerminal(terminal, { references, expected }, { burst, again }) {
  const first = itemAt(references, 0);
  const held = heldOutput(terminal, references, burst);
  /** @type {Finding[]} */
  const findings = held ? [{ name: "held-output", evidence: held }] : [];
  if (!first.end) return { findings };
  if (!terminal.end) return { findings, notCompared: whyStopped(terminal, references) };
  if (terminal.end.status === 0 && references.every(({ end }) => end && end.status !== 0))
    findings.push({
      name: "fails-in-pipe",
      evidence: { kind: "needs-terminal", end: first.end, said: lastWords(first) },
      cause: "needs-terminal",
      language: crashOf(first, [])?.language,
    });
  // --expect already says what a file must get.
  if (expected) return { findings };
  const lines = compareLines([terminal, ...again], [...references, ...(burst ? [burst] : [])]);
  return { ...lines, findings: [...lines.findings, ...findings] };
}

/** @param {Recording} recording A run into an ordinary pipe. @returns {Finding[]} */
export function notesOnPipe({ output, leftNonBlocking }) {
  /** @type {Finding[]} */
  const notes = [];
  const text = output.start.toString("latin1", 0, 2 ** 20);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: escape codes are what it looks for
  if (!text.includes("\0") && /\x1b\[[\d;?]{0,16}[A-HJKSTfhlm]/.test(text))
    notes.push({ name: "terminal-codes", evidence: { kind: "escape-codes" } });
  if (leftNonBlocking)
    notes.push({ name: "leaves-non-blocking", evidence: { kind: "left-non-blocking" } });
  return notes;
}
