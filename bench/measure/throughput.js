import { EarlyEnd } from "../base/errors.js";
import { Child, withTimeout } from "../process/child.js";
import { LOOSE_CAP, SILENCE_LIMIT, TICK, WARM_UP } from "../process/limits.js";
import { withPipeline } from "../process/pipeline.js";
import { system } from "../process/system/index.js";

/** @import { Launch } from "../process/child.js" */
/** @import { End } from "../process/system/index.js" */
/** @import { Report } from "./port-driver.js" */
/** @import { Pin, Reader } from "./readers.js" */

/**
 * @typedef {object} Setting
 * @property {Reader} reader
 * @property {"pipe" | "socket" | "tcp"} [to]
 * @property {number} duration Seconds.
 * @property {Pin | undefined} [pin]
 * @property {Launch["cap"]} [cap]
 */

/**
 * @typedef {{ seconds: number, bytes: number, time: number }
 *   & Record<"writerCpu" | "readerCpu" | "readerWaits", number | undefined>} Reading
 */

/**
 * @param {Child} writer
 * @param {Child} reader
 * @param {number} duration
 */
async function measureWindow(writer, reader, duration) {
  /** @type {Reading | undefined} */
  let first;
  let moved = { bytes: 0, seconds: 0 };
  for await (const report of reader.linesOf(2)) {
    const [seconds = Number.NaN, bytes = Number.NaN] = report.split(" ").map(Number);
    // The clock is the reader's; half a tick allows for its reports coming a little early.
    if (!(seconds > WARM_UP - TICK / 2)) continue;
    if (bytes > moved.bytes) moved = { bytes, seconds };
    // A writer that has paused gets no figure until it goes on: it may have stopped for good.
    const paused = seconds - moved.seconds > TICK / 2 || bytes === first?.bytes;
    if (first && (seconds - first.seconds < duration - TICK / 2 || paused)) continue;
    const cpu = {
      writerCpu: system.cpuOf(writer.pids()),
      readerCpu: system.cpuOf(reader.pids()),
      readerWaits: system.waitsOf(reader.pid),
    };
    /** @type {Reading} */
    const last = { seconds, bytes, time: performance.now() / 1000, ...cpu };
    if (!first) {
      first = last;
      continue;
    }
    const start = first;
    const elapsed = seconds - start.seconds;
    /**
     * @param {keyof typeof cpu} key The counter was read on our clock, so its change is scaled to
     *   the reader's clock.
     */
    const used = (key) => {
      const change = (last[key] ?? Number.NaN) - (start[key] ?? Number.NaN);
      return change >= 0 ? (change * elapsed) / (last.time - start.time) : null;
    };
    return {
      bytes: bytes - start.bytes,
      seconds: elapsed,
      writerCpu: used("writerCpu"),
      readerCpu: used("readerCpu"),
      readerWaits: used("readerWaits"),
      peakBytes: writer.memory() ? writer.peakBytes : null,
    };
  }
  await reader.exited;
  await withTimeout(
    writer.exited,
    1,
    reader.ended?.status ? `the reader ${reader.exitDescription}` : "closed its output",
  );
  throw new EarlyEnd(writer);
}

/**
 * @template T
 * @param {string[]} argv
 * @param {Omit<Setting, "duration">} setting
 * @param {(writer: Child, reader: Child, pipe: End) => Promise<T>} use
 */
const withReader = (argv, { reader, pin, to = "pipe", cap = LOOSE_CAP }, use) =>
  withPipeline(
    to,
    (stdout) => new Child(argv, { stdout, cpu: pin?.writer, cap }),
    { argv: reader.argv, cpu: pin?.reader },
    use,
  );

/** @param {string[]} argv @param {Setting} setting */
export const sampleThroughput = (argv, setting) =>
  withReader(argv, setting, async (writer, reader, pipe) => {
    const window = measureWindow(writer, reader, setting.duration);
    const sample = await withTimeout(
      window,
      setting.duration + SILENCE_LIMIT,
      `hung: no output for ${SILENCE_LIMIT} s`,
    );
    if (writer.process.exitCode !== null || writer.process.signalCode || writer.capped) {
      await writer.exited;
      throw new EarlyEnd(writer);
    }
    return { ...sample, pipeBytes: system.capacityOf(pipe.fd) };
  });

/**
 * Runs the port driver until it makes the report that is wanted.
 * @param {string[]} argv
 * @param {(report: Report) => boolean} wanted
 * @param {Omit<Setting, "duration">} [setting] By default, the reader takes one byte.
 * @returns {Promise<Report | undefined>}
 */
export const askPort = (argv, wanted, setting) =>
  withReader(argv, setting ?? { reader: { name: "head", argv: ["head", "-c", "1"] } }, (port) => {
    async function listen() {
      for await (const line of port.linesOf(2)) {
        if (line.startsWith("{") && wanted(JSON.parse(line))) return JSON.parse(line);
      }
    }
    return withTimeout(listen(), SILENCE_LIMIT, "").catch(() => undefined);
  });
