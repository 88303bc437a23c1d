// The experiments that suit a command, given its reference runs.
import { itemAt } from "../base/lists.js";
import { size } from "../base/numbers.js";
import { PAGE } from "../probe/session.js";
import { newError, newMessages } from "../probe/symptoms.js";
import {
  hasSteadyStderr,
  judgeLateReader,
  judgeLateStderr,
  judgeOrder,
  judgeSlowInput,
  wasStarved,
} from "./judge-delivery.js";
import { judgeFullDisk, judgeLeavingReader, judgeLeavingStderr } from "./judge-failure.js";
import { judgeTerminal, notesOnPipe } from "./judge-terminal.js";
import { onStderr, profileOf } from "./profile.js";
import { recordFullDisk, recordLateReader, recordLeavingReader } from "./readers.js";
import { recordSlowInput } from "./slow-input.js";

/** @import { Destination, Recording } from "../probe/session.js" */
/** @import { Verdict } from "./findings.js" */
/** @import { Observed } from "./judge.js" */
/** @import { Command, Route } from "./readers.js" */

/**
 * @typedef {object} Experiment
 * @property {string} title Released, as a row of the exports.
 * @property {"late" | "input" | "terminal" | "full" | "leaves" | "file"} reader
 * @property {Route} route
 * @property {string | undefined} [notTested] Why it cannot be arranged.
 * @property {(command: Command) => Promise<Recording>} record
 * @property {(recording: Recording) => Verdict} judge
 */

export const LATE_PIPE = "a late reader of a pipe";
const PROMPT_PIPE = "a prompt reader of a pipe";
/** Seconds for which one reader stalls at least: many programs give a last flush 2 or 3, and then exit. */
const LONG_STALL = 3.3;
const SLOW_INPUT = "input that comes late, in pieces";

/**
 * In the order of running: those that may stop a command half-way, and leave a lock behind, come last.
 * @param {Observed} observed
 * @returns {Experiment[]}
 */
export function experimentsFor(observed) {
  const { references, merged, runs, hasInput, lacks, stall: least = 0 } = observed;
  const first = itemAt(references, 0);
  const profile = profileOf(references);
  const ofStderr = profileOf(references.map(onStderr));
  const tooSmall = profile.fillsPipe
    ? undefined
    : `its output (${size(profile.bytes)}${profile.ends ? "" : " in the time allowed"}) is too small to fill a pipe`;
  const isOneWrite = !profile.fillsPipe && profile.lines <= 1 && profile.writes.length <= 1;

  /** @param {string} title @param {Destination} destination @returns {Experiment} */
  const late = (title, destination) => ({
    title,
    reader: "late",
    route: { destination },
    record: (command) =>
      recordLateReader(command, profile, {
        destination,
        least: Math.max(least, title === LATE_PIPE && profile.ends ? LONG_STALL : 0),
      }),
    judge(recording) {
      const ordinary = runs[LATE_PIPE];
      const failsAnyway =
        ordinary &&
        ordinary.end?.status === recording.end?.status &&
        newError(ordinary, references) === newError(recording, references);
      const findings = judgeLateReader(recording, observed, {
        nonBlocking: destination === "non-blocking pipe" && !failsAnyway,
      });
      const [extra] = hasSteadyStderr(references) ? newMessages(recording, references) : [];
      const notCompared =
        (extra && `stdout was right, but stderr also said: ${extra.line}`) ??
        (profile.fillsPipe &&
          wasStarved(recording, profile) &&
          "stdout was right, but the machine was too busy to tell a spin from work");
      return {
        findings: [...findings, ...(destination === "pipe" ? notesOnPipe(recording) : [])],
        ...(notCompared && findings.length === 0 && { notCompared }),
      };
    },
  });
  /** @param {Destination} destination @returns {Experiment} */
  const leaves = (destination) => ({
    title: `a reader that leaves a ${destination}`,
    reader: "leaves",
    route: { destination },
    notTested: isOneWrite ? "it writes one line, so no reader can leave part-way" : undefined,
    record: (command) => recordLeavingReader(command, profile, { destination }),
    judge(recording) {
      const verdict = judgeLeavingReader(recording, observed);
      const stayed = runs[`a ${tooSmall ? "prompt" : "late"} reader of a ${destination}`];
      const error = newError(recording, references);
      if (!stayed || error === "" || newError(stayed, references) !== error) return verdict;
      // It fails like this when its reader stays, too.
      return {
        findings: verdict.findings.map((finding) =>
          finding.name === "crash-on-close" ? { ...finding, name: "fails-in-pipe" } : finding,
        ),
      };
    },
  });
  const onErrors = /** @type {const} */ ({ destination: "pipe", watched: "stderr" });
  const onBoth = /** @type {const} */ ({ destination: "pipe", watched: "both" });
  const onTerminal = /** @type {const} */ ({ destination: "terminal", watched: "both" });
  const intoFile = observed.intoFile ?? observed;
  // Progress and heartbeats go by the clock, so their place among the rest cannot be foretold.
  const isForetold =
    !observed.intoFile &&
    !first.errors.start.includes(0x0d) &&
    [...references, runs[LATE_PIPE] ?? first].every(
      ({ errors }) => errors.lines === first.errors.lines,
    ) &&
    hasSteadyStderr(references);
  const prints = profile.bytes > 0;
  // A short message on stderr is the command's complaint, and no output to test.
  const complains = ofStderr.bytes > (prints ? 0 : PAGE);

  /** @type {[boolean, Experiment][]} */
  const all = [
    [prints && Boolean(tooSmall), late(PROMPT_PIPE, "pipe")],
    [prints && Boolean(tooSmall), late("a prompt reader of a socket", "socket")],
    [prints, { ...late(LATE_PIPE, "pipe"), notTested: tooSmall }],
    [prints, { ...late("a late reader of a socket", "socket"), notTested: tooSmall }],
    [
      prints,
      { ...late("a late reader of a non-blocking pipe", "non-blocking pipe"), notTested: tooSmall },
    ],
    [
      complains,
      {
        title: `a ${ofStderr.fillsPipe ? "late" : "prompt"} reader of stderr`,
        reader: "late",
        route: onErrors,
        record: (command) =>
          recordLateReader(command, { ...ofStderr, silence: profile.seconds }, onErrors),
        judge: (recording) => ({ findings: judgeLateStderr(recording, intoFile) }),
      },
    ],
    [
      merged.length > 0,
      {
        title: "a late reader under 2>&1",
        reader: "late",
        route: onBoth,
        record: (command) => recordLateReader(command, profileOf(merged), onBoth),
        judge: (recording) =>
          judgeOrder(recording, merged, { slack: isForetold ? 0 : first.errors.bytes }),
      },
    ],
    [
      hasInput && (prints || complains),
      {
        title: SLOW_INPUT,
        reader: "input",
        route: { destination: "file" },
        record: (command) => recordSlowInput(command, profile, { destination: "file" }),
        judge: (recording) => ({ findings: judgeSlowInput(recording, intoFile) }),
      },
    ],
    [
      prints || (first.end?.status ?? 0) !== 0,
      {
        title: "a terminal",
        reader: "terminal",
        route: onTerminal,
        notTested: lacks.terminal,
        record: (command) => recordSlowInput(command, profile, onTerminal),
        judge: (recording) => judgeTerminal(recording, observed, runs[SLOW_INPUT]),
      },
    ],
    [prints, leaves("pipe")],
    [prints, leaves("socket")],
    [
      complains,
      {
        title: "a reader that leaves stderr",
        reader: "leaves",
        route: onErrors,
        record: (command) => recordLeavingReader(command, ofStderr, onErrors),
        judge: (recording) => judgeLeavingStderr(recording, intoFile),
      },
    ],
    [
      prints,
      {
        title: "a full disk",
        reader: "full",
        route: { destination: "full disk" },
        notTested: lacks.fullDisk,
        record: (command) => recordFullDisk(command, profile),
        judge: (recording) => judgeFullDisk(recording, observed),
      },
    ],
  ];
  return all.flatMap(([suits, experiment]) => (suits ? experiment : []));
}
