// Works out and describes what is particular to throughput samples. The shootout, `sizes` and the
// ladder share it.
import { figure } from "../base/numbers.js";
import { callOf, holdsOne, medianOf, ratioOf } from "../results/statistics.js";
import { identity } from "./frame.js";
import { ratioColumns } from "./ratios.js";

/** @import { Case } from "../measure/case.js" */
/** @import { Results, Throughput } from "../results/schema.js" */
/** @import { Entry } from "./ranking.js" */

/** @typedef {Case<object, Throughput>} Timed */
/** @typedef {Entry<Timed>} TimedEntry */

/** @param {string} reader @returns {string} Its name for someone who has not read the manual. */
export const readerName = (reader) => (reader === "built-in" ? "a stand-in for pv" : reader);

/** @param {string} reader @param {Results["machine"]} machine Only Linux has splice(2). */
export const discardsUnread = (reader, { system }) =>
  reader === "drain" || (reader === "pv" && system.startsWith("Linux"));

/** @param {string} reader @param {Results["machine"]} machine */
export const describeReader = (reader, machine) =>
  discardsUnread(reader, machine)
    ? "The reader never reads the bytes: it splices them into /dev/null."
    : "The reader copies every byte, and does nothing else with it.";

/** The reader is the limit if it is on a CPU this much of the time, and sleeps this seldom. */
const READER_BOUND = { busy: 0.85, waitsPerSecond: 1000 };
const GiB = 2 ** 30;

/** @param {Throughput} sample */
export const speedOf = ({ bytes, seconds }) => bytes / seconds;

/** @param {Timed} result */
export const ratesOf = ({ samples }) => samples.map(speedOf);

/** @param {number | null} value @param {number} unit */
const per = (value, unit) => (value === null ? null : value / unit);

/** @param {Timed} one */
export function costsOf({ samples }) {
  const peaks = samples.flatMap(({ peakBytes }) => peakBytes ?? []);
  const busy = medianOf(samples, (s) => per(s.readerCpu, s.seconds)) ?? 0;
  const waits = medianOf(samples, (s) => per(s.readerWaits, s.seconds)) ?? Infinity;
  return {
    /** The writer's CPU time, in milliseconds for each GiB. */
    cpu: medianOf(samples, (s) => per(s.writerCpu, s.bytes / GiB / 1000)),
    /** The writer's peak memory, in MiB. */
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
    ? ["A * means that the reader was the limit: it was busy nearly all the time."]
    : [];

/**
 * Returns a CSV row. Released columns keep their meaning: `gib_per_second` is the median, and `tie`
 * says only that the interval includes 1. The last two columns agree with the report.
 * @param {TimedEntry} entry
 * @param {Record<string, string | number | boolean | undefined>} own The benchmark's released columns.
 */
export function streamRecord({ case: result, rate, ratio: shown, baseline }, own) {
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
