// One sentence for each kind of evidence, and for each reason why something was left open.
// Nothing reads these back, so any of them can be reworded freely.
import { describeDifference } from "../../base/bytes.js";
import { count, figure, size } from "../../base/numbers.js";
import { plural } from "../../base/plural.js";
import { OUTPUT_CAP } from "../../probe/reference.js";
import { describeEnd } from "../../probe/symptoms.js";
import { DISK_CAP } from "../../process/limits.js";

/** @import { Difference, End, Evidence, NotCompared, NotTested } from "../evidence.js" */
/** @import { Finding } from "../findings.js" */
/** @import { Experiment } from "../plan.js" */

/**
 * A table with a sentence for every kind, so that the type checker notices one that is missing.
 * @template {{ kind: string }} Fact
 * @typedef {{ [Kind in Fact["kind"]]: (fact: Fact & { kind: Kind }, experiment?: Experiment) => string }} Sentences
 */

/** @template {{ kind: string }} Fact @param {Sentences<Fact>} table @param {Fact} fact @param {Experiment} [experiment] */
const say = (table, fact, experiment) =>
  table[/** @type {Fact["kind"]} */ (fact.kind)](fact, experiment);

/** @param {string} text */
const quote = (text) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
/** @param {string} said */
const saying = (said) => said && `: ${said}`;
/** @param {{ end: End, said: string }} ending */
export const describeEnding = ({ end, said }) => describeEnd(end) + saying(said);
/** @param {Difference} difference */
const where = ({ at, expected, got }) => describeDifference(expected, got, at);
/** @param {{ bytes: number, usual: number | undefined }} lengths */
const lengths = ({ bytes, usual = bytes }) =>
  bytes === usual ? "" : `${count(bytes)} bytes for ${count(usual)}; `;
/** @param {{ bytes: number, usual: number | undefined }} hang */
const progress = ({ bytes, usual }) =>
  `after ${count(bytes)} bytes; into a file it ${usual === undefined ? "goes on" : `ends in ${figure(usual)} s`}`;
/** @param {Experiment} [experiment] */
function whatFailed(experiment) {
  if (experiment?.reader === "full") return "its writes began to fail";
  return experiment?.route.watched === "stderr" ? "stderr's reader left" : "the reader left";
}

const SIGNS = { trace: "a stack trace", exception: "an unhandled exception", abort: "an abort" };

/** @type {Sentences<Evidence>} */
const EVIDENCE = {
  "start-only": ({ bytes, usual, isEndless }) =>
    `${count(bytes)} of ${isEndless ? "at least " : ""}${count(usual)} bytes`,
  differs: (fact) => `${lengths(fact)}they differ at ${where(fact.difference)}`,
  "differs-late": (fact) => `${lengths(fact)}they differ after byte ${count(fact.after)}`,
  amount: ({ bytes, usual, lines, usualLines }) =>
    `${count(bytes)} of about ${count(usual)} bytes${usualLines ? `, ${count(lines)} of ${count(usualLines)} lines` : ""}`,
  "broken-character": ({ at }) => `a broken character after ${count(at)} others`,
  "zero-byte": ({ at }) => `a zero byte after ${count(at)} characters`,
  "repeated-line": ({ line }) => `the line ${quote(line)} comes more than once`,
  "changed-value": ({ value, usual }) =>
    `it has ${quote(value)} where every other run has ${quote(usual)}`,
  shuffled: ({ line }) => `the same bytes come in another order from line ${count(line)}`,
  "moved-message": ({ line, usual }) =>
    `a message from stderr is on line ${count(line)}, but on line ${count(usual)} in a file`,
  "moved-line": ({ text, line, onTerminal }) =>
    `${quote(text)} is line ${count(onTerminal)} on a terminal, but line ${count(line)} in a file`,
  "doubled-line": ({ text, times, onTerminal }) =>
    `${quote(text)} comes ${onTerminal === 1 ? "once" : plural(onTerminal, "time")} on a terminal, but ${count(times)} times in a file`,
  "lost-at-once": ({ bytes, whole }) =>
    `the run with all its input at once lost output: it printed ${count(bytes)} bytes, against ${count(whole)} when the input came slowly`,
  "lost-at-times": ({ bytes, whole }) =>
    `one run stopped in mid-line after ${count(bytes)} bytes, where another went on to ${count(whole)}`,
  "file-emptied": ({ bytes, whole }) =>
    `the file is the damaged one: ${count(bytes)} bytes, where a pipe gets ${count(whole)}`,
  unsent: ({ bytes, whole }) =>
    `${count(bytes)} of ${count(whole)} bytes; Deno took part of a write, and the rest was never offered again`,

  ending: (fact) =>
    `${fact.damage ? `${say(EVIDENCE, fact.damage)}, and ` : ""}${describeEnding(fact)}`,
  crash: ({ sign, end, said }) =>
    `${SIGNS[sign]}${end ? ` and ${describeEnd(end)}` : ""}${saying(said)}`,
  complaints: (fact) => `the same message ${count(fact.times)} times, and ${describeEnding(fact)}`,
  "needs-terminal": (fact) => `status 0 there, but into a file ${describeEnding(fact)}`,
  "held-open": ({ end }) =>
    `it ended with ${describeEnd(end)}, but something that it started keeps the output open`,
  silent: (fact) =>
    `${fact.isBusy ? "busy" : "idle"} and silent for ${figure(fact.seconds)} s, ${progress(fact)}`,
  crawling: (fact) => `still going after ${figure(fact.seconds)} s, ${progress(fact)}`,
  "runs-on"({ seconds, isBusy, cap, usual }, experiment) {
    const when = `${figure(seconds)} s after ${whatFailed(experiment)}${cap ? `, at the ${cap} cap` : ""}`;
    if (usual === undefined) return `still running ${when}`;
    return `still ${isBusy ? "busy" : "there, and idle,"} ${when}; into a file it ends in ${figure(usual)} s`;
  },
  unreported: ({ end }) =>
    `${end ? describeEnd(end) : "it runs on"} though its output went to a full disk`,
  outlived: ({ seconds, end }) =>
    `it read to the end, printed nothing more, and slept until it ${end ? "ended" : "was stopped"} after ${figure(seconds)} s`,
  waited: ({ seconds, end }) =>
    `it waited ${figure(seconds)} s on a silent stdin, and ended with ${describeEnd(end)} when that was closed`,

  grew: ({ bytes, usual, seconds }) =>
    `${seconds === undefined ? `stopped at ${size(bytes)}` : `${size(bytes)} after ${figure(seconds)} s of stall`}, against ${size(usual)} into a file`,
  spun: ({ share, seconds }) =>
    `busy for ${Math.round(100 * share)}% of the time, ${figure(seconds)} s into a stall`,
  "held-lines": ({ passed, lines }) =>
    `it printed ${count(passed)} of its ${count(lines)} lines, and held the rest until its input ended`,
  "late-start": ({ seconds, onTerminal }) =>
    `its first line takes ${seconds.toFixed(1)} s, and ${onTerminal.toFixed(1)} s on a terminal`,
  "held-all": () =>
    "it printed nothing until its input ended, though a terminal gets its lines at once",
  "escape-codes": () => "it sends colours or cursor moves into a pipe",
  "left-non-blocking": () => "the pipe's next writer may fail with EAGAIN",
  "filled-disk": () => `it wrote over ${size(DISK_CAP)} to disk, and was stopped`,
};

/** @param {Finding} finding @param {Experiment} [experiment] @returns {string} Its evidence, and where that was seen. */
export function describeFinding({ name, evidence, cause, onStderr, compared }, experiment) {
  const lostStderr = experiment?.reader === "leaves" && experiment.route.watched === "stderr";
  return [
    name === "fails-when-non-blocking" && experiment?.feed ? "with such a stdin, " : "",
    cause === "input-unread" ? "it ended without reading its input; " : "",
    onStderr && evidence.kind !== "complaints" ? "on stderr, " : "",
    lostStderr && compared ? "on stdout, " : "",
    say(EVIDENCE, evidence, experiment),
  ].join("");
}

/** @param {string} reason @returns {(fact: { difference: Difference }) => string} */
const differing = (reason) => (fact) => `${reason}; it differs at ${where(fact.difference)}`;

/** @type {Sentences<NotCompared>} */
const NOT_COMPARED = {
  "no-mark": differing("its output varies, and shows no damage"),
  durations: differing("only a duration differs, as when a command times its own writes"),
  recompressed: differing(
    "it unpacks to the same data, and a compressor may end its blocks wherever a read ended",
  ),
  interleaved: differing(
    "its order varies anyway, and writers that share a full pipe tear each other's lines",
  ),
  "not-repeated": ({ evidence }, experiment) =>
    `one run differed, but its repeats did not: ${say(EVIDENCE, evidence, experiment)}`,
  "new-message": ({ said }) => `stdout was right, but stderr also said: ${said}`,
  "flooded-terminal": ({ bytes, usual }) =>
    `it was stopped there after ${size(bytes)}, which is over twice the ${size(usual)} that a file gets`,
  "slow-on-terminal": ({ seconds }) =>
    `it was still printing there after ${figure(seconds)} s, and was stopped`,
  "references-lost": () => "the reference runs lost output themselves",
  "messages-vary": () => "the messages on stderr, or their order, vary between runs",
  "order-varies": () =>
    "its lines differ from a file's in order or number, but not in every run alike",
  "machine-busy": () => "the machine was too busy to tell a spin from work",
  dormant: () => "it goes on without printing, so it has no more writes to fail",
  "stays-on-terminal": () => "it did not end there, as with a pager or a prompt",
  "stays-without-input": () => "it did not end, even after its stdin was closed",
};

/** @param {NotCompared} reason @param {Experiment} experiment */
export const whyNotCompared = (reason, experiment) => say(NOT_COMPARED, reason, experiment);

/** @type {Sentences<NotTested>} */
const NOT_TESTED = {
  "too-small": ({ bytes, isEndless }) =>
    `its output (${size(bytes)}${isEndless ? " in the time allowed" : ""}) is too small to fill a pipe`,
  "no-terminal": ({ message }) => `no terminal can be opened: ${message}`,
  unbounded: ({ message }) => `its memory cannot be bounded: ${message}`,
  spoilt: ({ message }) => message,
  capped: ({ cap }) => `into a file, it passed the ${cap} cap`,
  relapsed: ({ end, said }) =>
    end
      ? `by then it failed into a file too, with ${describeEnding({ end, said })}`
      : "by then it did not end when it wrote into a file either",
  "crashes-anyway": (fact) => `it crashes into a file too, with ${describeEnding(fact)}`,
  "only-fails": (fact) => `it printed nothing, and ended with ${describeEnding(fact)}`,
  "prints-nothing": ({ said }) => `it printed nothing${saying(said)}`,
  "never-prints": ({ seconds }) => `it printed nothing in ${Math.round(seconds)} s (see --timeout)`,
  "too-long": ({ seconds }) => `it was still going after ${seconds} s (see --timeout)`,
  "too-much": () => `it was still going after ${size(OUTPUT_CAP)}`,
  "one-line": () => "it writes one line, so no reader can leave part-way",
  "no-full-disk": () => "this system has no /dev/full",
  "not-run": () => "not run",
  "prints-once": () =>
    "it does not print its output again when it is run again, or loses all of it at random",
  varies: () => "its output varies between runs (fix its clock and seed, or see --expect)",
  "not-counted": () => "the module that counts Deno's partial writes was not loaded",
  "may-not-read": () => "`deno task` and scripts can pass it on to Deno only under --allow-read",
};

/** @param {NotTested} reason */
export const whyNotTested = (reason) => say(NOT_TESTED, reason);
