import { makeBlock } from "./block.js";
import { blockSize } from "./block-size.js";
import { tunedBlocks } from "./block-tuner.js";
import { describe, Refusal } from "./errors.js";
import { HUNGER, hungerMeter } from "./hunger.js";
import { writeAll } from "./write-all.js";

/**
 * @typedef {object} Job
 * @property {import("./host.js").Host} host
 * @property {Uint8Array} line
 * @property {(text: string) => void} tell
 * @property {((text: string) => void) | undefined} explain Set by --explain.
 */

/**
 * @param {Job} job
 * @param {"native" | "sync"} engine
 * @param {boolean} [threaded]
 */
function blocksFor({ host, line, explain }, engine, threaded) {
  const { destination } = host.stdout;
  const { bytes, rivals, why } = blockSize({
    lineBytes: line.length,
    engine,
    destination,
    threaded,
  });
  explain?.(`block: ${bytes} bytes${rivals.length > 0 ? " at first" : ""}: ${why}`);
  const sizes = [bytes, ...rivals];
  const largest = makeBlock(line, Math.max(...sizes));
  return tunedBlocks(
    sizes.map((size) => largest.subarray(0, size)),
    host.now,
    (block) =>
      explain?.(`block: ${block.length} bytes: the fastest of ${sizes.length} sizes tried`),
  );
}

/** @param {Job} job @param {string} why */
function startSync(job, why) {
  job.explain?.(`engine: sync (${job.host.stdout.writeName}): ${why}`);
  return blocksFor(job, "sync");
}

/** @param {Job} job @param {string} why @returns {never} */
function sync(job, why) {
  const next = startSync(job, why);
  for (;;) writeAll(job.host.stdout.write, next());
}

/** @param {Job} job */
function native(job) {
  const { stdout } = job.host;
  const { name, threaded, pour } = stdout.openNative();
  job.explain?.(`engine: native (${name}): as asked`);
  const next = blocksFor(job, "native", threaded);
  // Each primitive hides some dead outputs, so one line tests the descriptor first.
  writeAll(stdout.write, job.line);
  return pour(next);
}

/**
 * Runs zero-copy for as long as it works. Only a failed write to stdout is thrown.
 * @param {Job} job
 * @param {string} why
 * @param {{ insist: boolean }} manner To insist is to go ahead even where it may not pay.
 * @returns {Promise<{ reason: string, started: boolean }>} The output ends on a whole line.
 */
async function tryZeroCopy(job, why, { insist }) {
  const lineBytes = job.line.length;
  const size = blockSize({ lineBytes, engine: "zero-copy", destination: "pipe" });
  let stream;
  try {
    const libc = job.host.loadLibc();
    const { openStream, requirePipeBudget } = await import("./zero-copy/stream.js");
    if (!insist) requirePipeBudget(libc);
    stream = openStream(libc, makeBlock(job.line, size.bytes), lineBytes);
    job.explain?.(`engine: zero-copy (tee through ${libc.name}): ${why}`);
    job.explain?.(`block: ${size.bytes} bytes: ${size.why}; ${stream.layout}`);
  } catch (error) {
    return { reason: describe(error), started: false };
  }
  return stream.pour(job.host.stdout.write, job.host.now);
}

/**
 * @param {Job} job
 * @returns {string | undefined} Why zero-copy cannot suit this destination.
 */
function wrongDestination({ host: { stdout } }) {
  if (stdout.destination === "pipe" || stdout.destination === "unknown") return undefined;
  return `stdout is a ${stdout.destination}, and zero-copy needs a pipe`;
}

/** @param {Job} job */
async function zeroCopy(job) {
  const obstacle = wrongDestination(job);
  // A dead output should be reported as one, whatever the engine.
  if (obstacle) job.host.stdout.write(new Uint8Array(0));
  const { reason, started } = obstacle
    ? { reason: obstacle, started: false }
    : await tryZeroCopy(job, "as asked", { insist: true });
  if (!started) throw new Refusal(`cannot use the zero-copy engine: ${reason}`);
  job.tell(`zero-copy stopped (${reason}); going on with plain writes`);
  return sync(job, "zero-copy stopped");
}

/**
 * @param {Job} job
 * @returns {string | undefined} Why FFI is not to be had.
 */
function missingFfi({ host }) {
  try {
    host.loadLibc();
    return undefined;
  } catch (error) {
    return `no zero-copy: ${describe(error)}`;
  }
}

/** @param {Job} job */
async function auto(job) {
  // Only --explain pays for FFI before a reader has shown that it is worth it.
  const obstacle = wrongDestination(job) ?? (job.explain && missingFfi(job));
  if (obstacle) return sync(job, obstacle);

  const next = startSync(job, `zero-copy waits for a reader that takes ${HUNGER}`);
  const hungry = hungerMeter(job.host.now);
  let block;
  do {
    block = next();
    writeAll(job.host.stdout.write, block);
  } while (!hungry(block.length));

  const { reason } = await tryZeroCopy(job, `the reader took ${HUNGER}`, { insist: false });
  return sync(job, `no zero-copy: ${reason}`);
}

/**
 * Repeats the line until a write fails.
 * @param {import("./arguments.js").Engine} engine
 * @param {Job} job
 * @returns {Promise<never>}
 */
export async function runEngine(engine, job) {
  job.explain?.(`${job.host.runtime}; stdout: ${job.host.stdout.destination}`);
  if (engine === "sync") return sync(job, "as asked");
  return { auto, native, "zero-copy": zeroCopy }[engine](job);
}
