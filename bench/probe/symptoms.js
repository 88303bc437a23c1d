// What can be read from a recording, for both kinds of verdict.
import { errorLine } from "../base/errors.js";

/** @import { Moment, Recording } from "./session.js" */

/** A line that only a stack trace or an abort report has, by language. */
const TRACES = {
  python: /^Traceback \(most recent call last\)|^ +File ".*", line \d+/,
  rust: /^thread '.*'.* panicked at/,
  go: /^goroutine \d+ \[/,
  java: /^\tat [\w$./]+\(|^Exception in thread "/,
  javascript: /^\s+at (.*:\d+:\d+\)?( \{)?|.*\(.*\))$|^(Bun|Node\.js) v\d|^error: Uncaught/,
  other:
    /:\d+:in [`']|^(PHP )?Stack trace:|^stack traceback:|^terminate called|^ +while executing$|^Unhandled exception/,
};

/** Signals by which a program aborts or faults, and what a shell between it and us makes of them. */
const ABORTS = { SIGILL: 132, SIGTRAP: 133, SIGABRT: 134, SIGBUS: 135, SIGFPE: 136, SIGSEGV: 139 };

/** @param {string} text */
export const withoutNumbers = (text) => text.replace(/\d[\d.]*(e-?\d+)?/g, "0");

/**
 * @param {Recording} recording
 * @param {Recording[]} references
 * @returns {string} The lines of its stderr that no reference run had.
 */
export function newStderr({ stderr }, references) {
  const usual = new Set(
    references.flatMap((recording) => withoutNumbers(recording.stderr).split("\n")),
  );
  return stderr
    .split("\n")
    .filter((line) => !usual.has(withoutNumbers(line)))
    .join("\n");
}

/** @param {Recording["end"]} end */
export const describeEnd = (end) =>
  end?.signal ? `signal ${end.signal}` : `status ${end?.status}`;

/** @param {Recording} recording @param {Recording[]} references */
export const endsAsUsual = ({ end }, references) =>
  references.some(
    (recording) => recording.end?.status === end?.status && recording.end?.signal === end?.signal,
  );

/**
 * A stack trace or an abort that the reference runs did not have.
 * @param {Recording} recording
 * @param {Recording[]} references
 * @returns {{ language: string | undefined, message: string } | undefined}
 */
export function crashOf(recording, references) {
  const { end } = recording;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes can start a trace's lines
  const stderr = newStderr(recording, references).replace(/\x1b\[[\d;]*m/g, "");
  const lines = stderr.split("\n");
  const [language] =
    Object.entries(TRACES).find(([, trace]) => lines.some((line) => trace.test(line))) ?? [];
  const aborted = Object.entries(ABORTS).some(
    ([signal, status]) => end?.signal === signal || end?.status === status,
  );
  if (!language && !(aborted && !endsAsUsual(recording, references))) return undefined;
  return { language, message: errorLine(stderr) || describeEnd(end) };
}

/** Too few to tell a spin from a moment's work. */
const FEWEST_SAMPLES = 6;

/**
 * Wanting a CPU counts, not only getting one: the machine may be busy.
 * @param {Moment[]} moments
 * @returns {number | undefined} The share of them for which it kept a core busy, if that is nearly all.
 */
export function spinningShare(moments) {
  const [first, last] = [moments[0], moments.at(-1)];
  if (!first || !last || moments.length < FEWEST_SAMPLES) return undefined;
  const wanted = moments.filter(({ running }) => running).length / moments.length;
  const got = ((last.cpu ?? Number.NaN) - (first.cpu ?? Number.NaN)) / (last.time - first.time);
  if (got >= 0.75) return Math.min(got, 1);
  return wanted >= 0.95 && !(got < 0.1) ? wanted : undefined;
}
