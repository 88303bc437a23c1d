// What can be read from a recording, for both kinds of verdict.

import { stripVTControlCharacters } from "node:util";
import { errorLine } from "../base/errors.js";

/** @import { Output } from "./capture.js" */
/** @import { Moment, Recording } from "./session.js" */

/** A line that only a stack trace or an abort report has, by language. */
const TRACES = {
  python: /^Traceback \(most recent call last\)|^ +File ".*", line \d+|^Exception ignored /,
  rust: /^thread '.*'.* panicked at/,
  go: /^goroutine \d+ \[/,
  java: /^\tat [\w$./]+\(|^Exception in thread "/,
  javascript: /^\s+at (.*:\d+:\d+\)?( \{)?|.*\(.*\))$|^(Bun|Node\.js) v\d|^error: Uncaught/,
  other:
    /:\d+:in [`']|^(PHP )?Stack trace:|^stack traceback:|^terminate called|^ +while executing$|^Unhandled exception/,
};

/** Signals by which a program aborts or faults, and what a shell between it and us makes of them. */
const ABORTS = { SIGILL: 132, SIGTRAP: 133, SIGABRT: 134, SIGBUS: 135, SIGFPE: 136, SIGSEGV: 139 };

/** Longer lines are cut before any pattern meets them. */
const LONGEST_LINE = 400;

/** @param {string} line Less all that may vary by itself: numbers, their units, padding and colour. */
const gistOf = (line) =>
  line
    .replace(/\d[\d.,:]*(e-?\d+)?( ?[A-Za-zµ]{1,3}\b)?/g, "0")
    .replace(/\s+/g, " ")
    .trim();

/** @type {WeakMap<Output, { line: string, gist: string }[]>} */
const known = new WeakMap();

/** @param {Output} errors @returns Its lines, but for blank ones and those that a progress display redraws. */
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

/** @param {Recording} recording @param {Recording[]} references @returns {string} The likeliest cause among them. */
export const newError = (recording, references) =>
  errorLine(
    newMessages(recording, references)
      .slice(-200)
      .map(({ line }) => line)
      .join("\n"),
  );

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
 * @returns {{ what: string, language: string | undefined, message: string } | undefined}
 */
export function crashOf(recording, references) {
  const { end } = recording;
  const lines = newMessages(recording, references).map(({ line }) => line);
  const [language] =
    Object.entries(TRACES).find(([, trace]) => lines.some((line) => trace.test(line))) ?? [];
  const aborted = Object.entries(ABORTS).some(
    ([signal, status]) => end?.signal === signal || end?.status === status,
  );
  if (!language && !(aborted && !endsAsUsual(recording, references))) return undefined;
  // Python reports a failed flush at exit with no frames.
  const isFrameless = language === "python" && !lines.some((line) => /^ +File "/.test(line));
  const what = isFrameless ? "an unhandled exception" : language ? "a stack trace" : "an abort";
  return { what, language, message: newError(recording, references) || describeEnd(end) };
}

/** Too few to tell a spin from a moment's work. */
const FEWEST_SAMPLES = 6;

/**
 * Wanting a CPU counts, not only getting one: the machine may be busy.
 * @param {Moment[]} moments
 * @param {number} [least] Of a core. With less, it may only be waiting to do a moment's work.
 * @returns {number | undefined} The share of them for which it kept a core busy, if that is nearly all.
 */
export function spinningShare(moments, least = 0.1) {
  const [first, last] = [moments[0], moments.at(-1)];
  if (!first || !last || moments.length < FEWEST_SAMPLES) return undefined;
  const wanted = moments.filter(({ running }) => running).length / moments.length;
  const got = ((last.cpu ?? Number.NaN) - (first.cpu ?? Number.NaN)) / (last.time - first.time);
  if (got >= 0.75) return Math.min(got, 1);
  return wanted >= 0.95 && !(got < least) ? wanted : undefined;
}
