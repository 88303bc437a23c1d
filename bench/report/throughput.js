// The figures drawn from throughput samples, for the shootout, the size sweep and the ladder.
import { isNoisy, medianOf, ratioOf } from "../results/statistics.js";
import { identity } from "./frame.js";
import { figure } from "./text.js";

/** @typedef {import("../results/schema.js").Throughput} Throughput */
/** @typedef {import("../results/schema.js").Case<object, Throughput>} Case */

/** @type {Record<string, string>} */
export const READERS = {
  pv: "pv splices the pipe into /dev/null and never looks at the bytes. This is the figure that people post.",
  "pv -C": "pv -C copies every byte out of the pipe, as a program that uses its input must.",
  drain:
    "The drain splices all it can with each call, so it shows the writer's own limit. No byte is read.",
  "built-in": "The built-in reader, not pv, copies every byte out of the pipe, as pv -C does.",
};

/** A reader that is on a CPU this much of the time, and sleeps this seldom, is the limit. */
const READER_BOUND = { busy: 0.85, waitsPerSecond: 1000 };

/** @param {Throughput} sample */
const speedOf = ({ bytes, seconds }) => bytes / seconds / 2 ** 30;

/** @param {number | null} value @param {number} unit */
const per = (value, unit) => (value === null ? null : value / unit);

/** @template {Case} C @param {C} one @param {Case} [baseline] */
export function summarise(one, baseline) {
  const { samples } = one;
  const speeds = samples.map(speedOf);
  const speed = medianOf(samples, speedOf);
  const ratio =
    baseline && baseline !== one ? ratioOf(samples, baseline.samples, speedOf) : undefined;
  const cpu = medianOf(samples, (s) => per(s.writerCpu, s.bytes / 2 ** 30 / 1000));
  const peaks = samples.flatMap(({ peakBytes }) => peakBytes ?? []);
  const memory = peaks.length > 0 ? Math.max(...peaks) / 2 ** 20 : undefined;
  const busy = medianOf(samples, (s) => per(s.readerCpu, s.seconds)) ?? 0;
  const waits = medianOf(samples, (s) => per(s.readerWaits, s.seconds)) ?? Number.POSITIVE_INFINITY;
  const readerBound = busy >= READER_BOUND.busy && waits <= READER_BOUND.waitsPerSecond;
  const noisy = isNoisy(speeds);
  return {
    case: one,
    speed,
    range:
      speed === undefined
        ? undefined
        : /** @type {[number, number]} */ ([Math.min(...speeds), Math.max(...speeds)]),
    ratio,
    cpu,
    memory,
    readerBound,
    noisy,
    speedText: `${noisy ? "~" : ""}${readerBound ? "*" : ""}${figure(speed)}`,
    record: {
      ...identity(one),
      gib_per_second: speed,
      ratio: ratio?.value,
      ratio_low: ratio?.interval?.[0],
      ratio_high: ratio?.interval?.[1],
      tie: ratio?.interval && ratio.tie,
      cpu_ms_per_gib: cpu,
      peak_mib: memory,
      pipe_bytes: medianOf(samples, ({ pipeBytes }) => pipeBytes),
      reader_bound: speed === undefined ? undefined : readerBound,
    },
  };
}

export const READER_BOUND_NOTE =
  "* The reader was the bottleneck: it was busy all the time and hardly ever waited.";
