// The experiments that suit a command, as plain data. observe/ runs them, and judge/ judges them.
import { itemAt } from "../base/lists.js";
import { isAtRest } from "../probe/samples.js";
import { PAGE } from "../probe/session.js";
import { endsInCrash } from "../probe/symptoms.js";
import { onStderr, profileOf } from "./profile.js";

/** @import { Recording, Subject } from "../probe/session.js" */
/** @import { NotTested } from "./evidence.js" */
/** @import { Observed } from "./observed.js" */

/** @typedef {Pick<Subject, "destination" | "watched">} Route Where the command's output goes. */

/**
 * How the command's input arrives.
 * @typedef {object} Feed
 * @property {"pipe" | "non-blocking pipe" | "socket"} through
 * @property {"in pieces" | "in a burst" | "at once"} pace After a burst, stdin stays open for a while.
 * @property {number} [delay] Seconds for which the command waits for its first byte.
 */

/**
 * @typedef {object} Experiment
 * @property {string} id The key of its recording.
 * @property {string} title Its row in the report and the exports. A released title must not change.
 * @property {"late" | "leaves" | "input" | "ended input" | "no input" | "terminal" | "full"} reader The kind of experiment.
 * @property {Route} route
 * @property {Feed} [feed] Without this, the input comes from a file.
 * @property {number} [leastStall] Seconds.
 * @property {NotTested | undefined} [notTested] The reason why it cannot be arranged.
 */

/** Many programs give their last flush two or three seconds and then exit, so one reader stalls for longer. */
const LONG_STALL = 3.3;
/** Programs that take a silent stdin for an empty one usually give up within a second. */
const LONG_DELAY = 1.2;
/** This is long enough for an idle command to try its first read. */
const SHORT_DELAY = 0.2;

/** A command that rests for this share of the timeout is not merely between two writes, or about to end. */
export const REST = 0.2;

/** The ids of the experiments that other experiments are compared with. */
export const LATE_PIPE = "late-pipe";
export const LEAVES = "leaves-pipe";
export const LATE_INPUT = "late-input";
export const BURST = "burst-input";

/** @param {"prompt" | "late"} pace @param {Route["destination"]} destination @returns {Experiment} */
const staying = (pace, destination) => ({
  id: `${pace}-${destination.replace(" ", "-")}`,
  title: `a ${pace} reader of a ${destination}`,
  reader: "late",
  route: { destination },
});

/** @param {Recording[]} references @returns {Experiment[]} The readers that take all of stdout. */
function stayingReaders(references) {
  const { fillsPipe, bytes, ends } = profileOf(references);
  const late = [
    { ...staying("late", "pipe"), leastStall: ends ? LONG_STALL : 0 },
    staying("late", "socket"),
    staying("late", "non-blocking pipe"),
  ];
  if (fillsPipe) return late;
  /** @type {NotTested} */
  const notTested = { kind: "too-small", bytes, isEndless: !ends };
  return [
    staying("prompt", "pipe"),
    staying("prompt", "socket"),
    ...late.map((experiment) => ({ ...experiment, notTested })),
  ];
}

/** @param {Recording[]} references @returns {Experiment[]} The readers that leave stdout. */
function leavingReaders(references) {
  const { fillsPipe, lines, writes } = profileOf(references);
  const isOneWrite = !fillsPipe && lines <= 1 && writes.length <= 1;
  return /** @type {const} */ (["pipe", "socket"]).map((destination) => ({
    id: `leaves-${destination}`,
    title: `a reader that leaves a ${destination}`,
    reader: "leaves",
    route: { destination },
    notTested: isOneWrite ? { kind: "one-line" } : undefined,
  }));
}

/** @param {string} id @param {string} title @param {Feed} feed @returns {Experiment} */
const feeding = (id, title, feed) => ({
  id,
  title,
  reader: "input",
  route: { destination: "file" },
  feed,
});

const INPUT = [
  feeding(LATE_INPUT, "input that comes late, in pieces", {
    through: "pipe",
    pace: "in pieces",
    delay: LONG_DELAY,
  }),
  feeding(BURST, "input in one burst, on a socket that stays open", {
    through: "socket",
    pace: "in a burst",
  }),
  feeding("non-blocking-input", "input on a non-blocking pipe", {
    through: "non-blocking pipe",
    pace: "at once",
    delay: SHORT_DELAY,
  }),
];

/** @type {Record<"endedInput" | "noInput" | "stderr" | "merged" | "terminal" | "leavesStderr" | "fullDisk", Experiment>} */
const OTHERS = {
  endedInput: {
    id: "ended-input",
    title: "input that has ended",
    reader: "ended input",
    route: { destination: "file" },
    feed: { through: "pipe", pace: "at once" },
  },
  noInput: {
    id: "silent-input",
    title: "a stdin that is open and silent",
    reader: "no input",
    route: { destination: "file" },
  },
  stderr: {
    id: "late-stderr",
    title: "a late reader of stderr",
    reader: "late",
    route: { destination: "pipe", watched: "stderr" },
  },
  merged: {
    id: "late-merged",
    title: "a late reader under 2>&1",
    reader: "late",
    route: { destination: "pipe", watched: "both" },
  },
  terminal: {
    id: "terminal",
    title: "a terminal",
    reader: "terminal",
    route: { destination: "terminal", watched: "both" },
    // splice(2) holds a pipe's lock while it waits for a terminal, so feeding a pipe could block us for ever.
    feed: { through: "socket", pace: "in a burst" },
  },
  leavesStderr: {
    id: "leaves-stderr",
    title: "a reader that leaves stderr",
    reader: "leaves",
    route: { destination: "pipe", watched: "stderr" },
  },
  fullDisk: {
    id: "full-disk",
    title: "a full disk",
    reader: "full",
    route: { destination: "full disk" },
  },
};

/**
 * Lists the experiments in the order of running. Those that may stop the command half-way come
 * last, because it may leave a lock behind.
 * @param {Pick<Observed, "references" | "merged" | "hasInput" | "lacks" | "timeout">} observed
 * @param {Recording[]} [piped] The runs that show what a pipe should get, if a file gets something else.
 * @returns {Experiment[]}
 */
export function planFor({ references, merged, hasInput, lacks, timeout }, piped = references) {
  const first = itemAt(references, 0);
  const terminal = { ...OTHERS.terminal, notTested: lacks.terminal };
  // The one thing left to learn about such a command is whether it needs a terminal.
  if (endsInCrash(first)) return [terminal];

  const prints = first.output.bytes > 0;
  const stderr = profileOf(references.map(onStderr));
  // A short message from a command that prints nothing is a complaint, and not output to be tested.
  const logs = stderr.bytes > (prints ? 0 : PAGE);
  const stderrTitle = stderr.fillsPipe ? OTHERS.stderr.title : "a prompt reader of stderr";
  /** @type {[suits: boolean, Experiment | Experiment[]][]} */
  const all = [
    [prints, stayingReaders(piped)],
    [logs, { ...OTHERS.stderr, title: stderrTitle }],
    [merged.length > 0, OTHERS.merged],
    [hasInput && !first.end && isAtRest(first.history, REST * timeout), OTHERS.endedInput],
    [hasInput && (prints || logs), INPUT],
    [!hasInput && (prints || logs) && first.end !== undefined, OTHERS.noInput],
    [prints || (first.end?.status ?? 0) !== 0, terminal],
    [prints, leavingReaders(piped)],
    [logs, OTHERS.leavesStderr],
    [prints, { ...OTHERS.fullDisk, notTested: lacks.fullDisk }],
  ];
  return all.flatMap(([suits, experiments]) => (suits ? experiments : []));
}
