// What is particular to throughput samples, for the shootout, the size sweep and the ladder.
import { figure } from "../base/numbers.js";
import { callOf, holdsOne, medianOf, ratioOf } from "../results/statistics.js";
import { identity } from "./frame.js";
import { ratioColumns } from "./ratios.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results, Throughput } from "../results/schema.js" */
/** @import { Entry } from "./ranking.js" */

/** @typedef {Case<object, Throughput>} Timed */
/** @typedef {Entry<Timed>} TimedEntry */

export const READERS = new Map(
  Object.entries({
    pv: "pv splices the pipe into /dev/null and never looks at the bytes. This is the figure that people post.",
    "pv -C": "pv -C copies every byte out of the pipe, as a program that uses its input must.",
    drain:
      "The drain splices all it can with each call, so it shows the writer's own limit. No byte is read.",
    "built-in": "The built-in reader, not pv, copies every byte out of the pipe, as pv -C does.",
    "a Unix socket":
      "This is the stdout that child_process gives. The built-in reader copies every byte.",
    "loopback TCP": "The built-in reader copies every byte.",
  }),
);

/** @param {string} reader @param {Results["machine"]} machine */
export const describeReader = (reader, { system }) =>
  reader === "pv" && !system.startsWith("Linux")
    ? "On this system pv cannot splice, so it copies every byte out of the pipe."
    : READERS.get(reader);

/** A reader that is on a CPU this much of the time, and sleeps this seldom, is the limit. */
const READER_BOUND = { busy: 0.85, waitsPerSecond: 1000 };
const GiB = 2 ** 30;

/** @param {Throughput} sample */
export const speedOf = ({ bytes, seconds }) => bytes / seconds;

/** @param {number | null} value @param {number} unit */
const per = (value, unit) => (value === null ? null : value / unit);

/** @param {Timed} one */
export function costsOf({ samples }) {
  const peaks = samples.flatMap(({ peakBytes }) => peakBytes ?? []);
  const busy = medianOf(samples, (s) => per(s.readerCpu, s.seconds)) ?? 0;
  const waits = medianOf(samples, (s) => per(s.readerWaits, s.seconds)) ?? Infinity;
  return {
    /** Milliseconds for each GiB. */
    cpu: medianOf(samples, (s) => per(s.writerCpu, s.bytes / GiB / 1000)),
    /** MiB. */
    memory: peaks.length > 0 ? Math.max(...peaks) / 2 ** 20 : undefined,
    pipeBytes: medianOf(samples, ({ pipeBytes }) => pipeBytes),
    readerBound: busy >= READER_BOUND.busy && waits <= READER_BOUND.waitsPerSecond,
  };
}

/** @param {TimedEntry} entry */
export const markOf = (entry) => (costsOf(entry.case).readerBound ? "*" : "");

export const COLUMNS = {
  "CPU ms/GiB": (/** @type {TimedEntry} */ entry) => figure(costsOf(entry.case).cpu),
  "peak MiB": (/** @type {TimedEntry} */ entry) => costsOf(entry.case).memory?.toFixed(0) ?? "-",
};

/** @param {Timed[]} cases @returns {string[]} */
export const readerBoundNote = (cases) =>
  cases.some((result) => costsOf(result).readerBound)
    ? ["* The reader was the bottleneck: it was busy all the time and hardly ever waited."]
    : [];

/**
 * Released columns keep their meaning: `gib_per_second` is the median, and `tie` says only that the
 * interval holds 1. The last two columns have the figures as the report shows them.
 * @param {TimedEntry} entry
 * @param {Timed | undefined} baseline
 * @param {Record<string, string | number | boolean | undefined>} own The benchmark's released columns.
 */
export function streamRecord({ case: result, rate, ratio: shown }, baseline, own) {
  const { cpu, memory, pipeBytes, readerBound } = costsOf(result);
  const ratio =
    baseline && baseline !== result
      ? ratioOf(result.samples, baseline.samples, (s) => speedOf(s) / GiB)
      : undefined;
  return {
    ...identity(result),
    gib_per_second: medianOf(result.samples, (s) => speedOf(s) / GiB),
    ...ratioColumns(ratio),
    tie: ratio?.interval && holdsOne(ratio),
    cpu_ms_per_gib: cpu,
    peak_mib: memory,
    pipe_bytes: pipeBytes,
    reader_bound: rate === undefined ? undefined : readerBound,
    ...own,
    mean_gib_per_second: rate && rate / GiB,
    call: shown && callOf(shown),
  };
}
