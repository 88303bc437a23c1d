import { closeSync, openSync } from "node:fs";
import { createInterface } from "node:readline";
import { capacityOf, openPipe } from "./pipe.js";
import { Child, within } from "./processes.js";
import { TICK } from "./readers.js";
import { cpuOf, memoryOf, waitsOf } from "./usage.js";

/** Seconds left out after the first byte: the JIT warms up, and `auto` moves to zero-copy. */
export const WARM_UP = 0.2;
/** Seconds that a silent writer is given. */
export const PATIENCE = 5;
/** Looked at seldom, so that the watching does not take CPU from what is measured. */
export const LOOSE_CAP = { bytes: 2 ** 30, everyMs: 100 };

/**
 * @typedef {object} Setting
 * @property {import("./readers.js").Reader} reader
 * @property {number} duration Seconds.
 * @property {import("../options.js").Options["pin"]} pin
 * @property {import("./processes.js").Launch["cap"]} [cap]
 */

/**
 * @typedef {{ seconds: number, bytes: number, time: number }
 *   & Record<"writerCpu" | "readerCpu" | "readerWaits", number | undefined>} Reading
 */

/** The writer was stopped for its memory. */
export class OverCap extends Error {}

/** @param {Child} writer */
export const earlyEnd = (writer) =>
  writer.capped ? new OverCap(writer.fate) : new Error(`ended early: ${writer.fate}`);

/**
 * @param {Child} writer
 * @param {Child} reader
 * @param {number} duration
 */
async function measureWindow(writer, reader, duration) {
  /** @type {Reading | undefined} */
  let first;
  const input = /** @type {import("node:stream").Readable} */ (reader.process.stderr);
  for await (const report of createInterface({ input })) {
    const [seconds = Number.NaN, bytes = Number.NaN] = report.split(" ").map(Number);
    // The clock is the reader's; half a tick allows for its reports coming a little early.
    if (!(seconds > WARM_UP - TICK / 2)) continue;
    if (first && (seconds - first.seconds < duration - TICK / 2 || bytes === first.bytes)) continue;
    const cpu = {
      writerCpu: cpuOf(writer.pid),
      readerCpu: cpuOf(reader.pid),
      readerWaits: waitsOf(reader.pid),
    };
    /** @type {Reading} */
    const last = { seconds, bytes, time: performance.now() / 1000, ...cpu };
    if (!first) {
      first = last;
      continue;
    }
    const start = first;
    const elapsed = seconds - start.seconds;
    /** @param {keyof typeof cpu} key Read on our clock, so scaled to the reader's. */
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
      peakBytes: memoryOf(writer.pid)?.peak ?? null,
    };
  }
  await reader.exited;
  await within(
    writer.exited,
    1,
    reader.ended?.status ? `the reader ${reader.fate}` : "closed its output",
  );
  throw earlyEnd(writer);
}

/**
 * A fresh writer and reader, joined by a fresh pipe, for as long as `use` takes.
 * @template T
 * @param {string[]} argv
 * @param {Setting} setting
 * @param {(writer: Child, reader: Child, pipe: number) => Promise<T>} use
 */
export async function withPipeline(argv, { reader, pin, cap = LOOSE_CAP }, use) {
  const pipe = openPipe();
  const sink = openSync("/dev/null", "w");
  const consumer = new Child(reader.argv, { stdin: pipe.read, stdout: sink, cpu: pin?.reader });
  const writer = new Child(argv, { stdout: pipe.write, cpu: pin?.writer, cap });
  closeSync(pipe.write);
  closeSync(sink);
  try {
    return await use(writer, consumer, pipe.read);
  } finally {
    await Promise.all([writer.stop(), consumer.stop()]);
    closeSync(pipe.read);
  }
}

/** @param {string[]} argv @param {Setting} setting */
export const sampleThroughput = (argv, setting) =>
  withPipeline(argv, setting, async (writer, reader, pipe) => {
    const window = measureWindow(writer, reader, setting.duration);
    const sample = await within(
      window,
      setting.duration + PATIENCE,
      `hung: no output for ${PATIENCE} s`,
    );
    if (writer.process.exitCode !== null || writer.process.signalCode || writer.capped) {
      await writer.exited;
      throw earlyEnd(writer);
    }
    return { ...sample, pipeBytes: capacityOf(pipe) };
  });

/** @param {{ duration: number, pin: Setting["pin"] }} setting */
export const settingsOf = ({ duration, pin }) => ({
  "seconds a sample": duration,
  "seconds of warm-up": WARM_UP,
  pinning: pin ? `writer on CPU ${pin.writer}, reader on CPU ${pin.reader}` : "none",
});
