// Reads the signs of trouble from a recording: new messages, crashes and spins. `check` and the backpressure suite both use them.

import { stripVTControlCharacters } from "node:util";
import { errorLine } from "../base/errors.js";
import { PAGE } from "./session.js";

/** @import { Ending } from "../process/child.js" */
/** @import { Output } from "./capture.js" */
/** @import { Moment, Recording } from "./session.js" */

/** For each language, this matches a line that only a stack trace or an abort report has. */
const TRACES = {
  python: /^Traceback \(most recent call last\)|^ +File ".*", line \d+|^Exception ignored /,
  rust: /^thread '.*'.* panicked at/,
  go: /^goroutine \d+ \[|^\t\S+\.go:\d+/,
  java: /^\tat [\w$./]+\(|^Exception in thread "/,
  javascript: /^\s+at (.*:\d+:\d+\)?( \{)?|.*\(.*\))$|^(Bun|Node\.js) v\d|^error: Uncaught/,
  other:
    /:\d+:in [`']| called at \S+ line \d+$|^(PHP )?Stack trace:|^stack traceback:|^terminate called|^ +while executing$|^Unhandled exception/,
};

/** These signals mean that a program has aborted. A shell in between reports each as the status given. */
const ABORTS = { SIGILL: 132, SIGTRAP: 133, SIGABRT: 134, SIGBUS: 135, SIGFPE: 136, SIGSEGV: 139 };

/** Longer lines are cut before any pattern meets them. */
const LONGEST_LINE = 400;

/** @param {string} line @returns The line without what may vary by itself: numbers, their units and padding. */
const gistOf = (line) =>
  line
    .replace(/\d[\d.,:]*(e-?\d+)?( ?[A-Za-zµ]{1,3}\b)?/g, "0")
    .replace(/\s+/g, " ")
    .trim();

/** @type {WeakMap<Output, { line: string, gist: string }[]>} */
const known = new WeakMap();

/** @param {Output} errors @returns The lines of stderr, except blank ones and those that a progress display redraws. */
export function messagesOf(errors) {
  const messages =
    known.get(errors) ??
    `${errors.start}`
      .split("\n")
      .map((line) => stripVTControlCharacters(line.trimEnd().slice(0, LONGEST_LINE)))
      .filter((line) => line.trim() !== "" && !line.includes("\r"))
      .map((line) => ({ line, gist: gistOf(line) }));
  known.set(errors, messages);
  return messages;
}

/**
 * @param {Recording} recording
 * @param {Recording[]} references
 * @returns The lines of its stderr that no reference run had.
 */
export function newMessages({ errors }, references) {
  if (references.some((reference) => reference.errors.hash === errors.hash)) return [];
  const usual = new Set(
    references.flatMap((reference) => messagesOf(reference.errors).map(({ gist }) => gist)),
  );
  return messagesOf(errors).filter(({ gist }) => !usual.has(gist));
}

/** @param {Recording} recording @param {Recording[]} references @returns {string} The new line of stderr that is most likely to name the cause. */
export const newError = (recording, references) =>
  errorLine(
    newMessages(recording, references)
      .slice(-200)
      .map(({ line }) => line)
      .join("\n"),
  );

/** @param {Pick<Ending, "status" | "signal"> | undefined} end */
export const describeEnd = (end) =>
  end?.signal ? `signal ${end.signal}` : `status ${end?.status}`;

/** @param {Recording} recording @returns {string} The error that it gave, on stderr or in a short stdout. */
export const lastWords = ({ errors, output }) =>
  errorLine(`${errors.start}`) || (output.bytes <= PAGE ? errorLine(`${output.start}`) : "");

/** @param {Recording} recording @param {Recording[]} references */
export const endsAsUsual = ({ end }, references) =>
  references.some(
    (recording) => recording.end?.status === end?.status && recording.end?.signal === end?.signal,
  );

/** @param {Recording["end"]} end */
const isAbort = (end) =>
  Object.entries(ABORTS).some(
    ([signal, status]) => end?.signal === signal || end?.status === status,
  );

/** A crash leaves its trace within this many lines of the end. A test runner prints a summary after its traces. */
const LAST_LINES = 4;

/** @param {Recording} recording @returns {boolean} True if the run ended in an abort or a stack trace. */
export function endsInCrash({ end, errors }) {
  if (!end || end.status === 0) return false;
  const last = messagesOf(errors).slice(-LAST_LINES);
  return (
    isAbort(end) || Object.values(TRACES).some((trace) => last.some(({ line }) => trace.test(line)))
  );
}

/**
 * Finds a stack trace or an abort that the reference runs did not have.
 * @param {Recording} recording
 * @param {Recording[]} references
 * @returns {{ sign: "trace" | "exception" | "abort", language: string | undefined, message: string } | undefined}
 */
export function crashOf(recording, references) {
  const { end } = recording;
  const lines = newMessages(recording, references).map(({ line }) => line);
  const [language] =
    Object.entries(TRACES).find(([, trace]) => lines.some((line) => trace.test(line))) ?? [];
  if (!language && !(isAbort(end) && !endsAsUsual(recording, references))) return undefined;
  // Python reports a failed flush at exit with no frames.
  const isFrameless = language === "python" && !lines.some((line) => /^ +File "/.test(line));
  const sign = isFrameless ? "exception" : language ? "trace" : "abort";
  return { sign, language, message: newError(recording, references) || describeEnd(end) };
}

/** Fewer samples than this cannot tell a spin from a moment's work. */
const FEWEST_SAMPLES = 6;

/**
 * The machine may be busy, so wanting a CPU counts as well as getting one.
 * @param {Moment[]} moments
 * @param {number} [least] The least CPU use that counts, as a share of one core. With less, the program may only be waiting to do a moment's work.
 * @returns {number | undefined} The share of the samples in which the program kept a core busy, if that is nearly all of them.
 */
export function spinningShare(moments, least = 0.1) {
  const [first, last] = [moments[0], moments.at(-1)];
  if (!first || !last || moments.length < FEWEST_SAMPLES) return undefined;
  const wanted = moments.filter(({ running }) => running).length / moments.length;
  const got = ((last.cpu ?? Number.NaN) - (first.cpu ?? Number.NaN)) / (last.time - first.time);
  if (got >= 0.75) return Math.min(got, 1);
  return wanted >= 0.95 && !(got < least) ? wanted : undefined;
}
