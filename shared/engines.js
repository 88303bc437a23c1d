import { makeBlock } from "./block.js";
import { blockSize } from "./block-size.js";
import { describe, Refusal } from "./errors.js";
import { writeAll } from "./write-all.js";

/**
 * @typedef {object} Job
 * @property {import("./host.js").Host} host
 * @property {Uint8Array} line
 * @property {(text: string) => void} tell
 * @property {((text: string) => void) | undefined} explain Set by --explain.
 */

/**
 * A reader is hungry once it takes this much in this time. Plain writes need about as long for
 * 64 MiB as zero-copy needs to start; below 128 MiB/s they cost little CPU, and leave no backlog.
 */
const HUNGER = { mebibytes: 64, milliseconds: 500 };

/**
 * @param {Job} job
 * @param {"native" | "sync" | "zero-copy"} engine
 * @param {boolean} [threaded]
 */
function sizedBlock({ host, line }, engine, threaded) {
  const { destination } = host.stdout;
  const { bytes, why } = blockSize({ lineBytes: line.length, engine, destination, threaded });
  return { block: makeBlock(line, bytes), sizing: `block: ${bytes} bytes: ${why}` };
}

/** @param {Job} job @param {string} why */
function startSync(job, why) {
  const { block, sizing } = sizedBlock(job, "sync");
  job.explain?.(`engine: sync (${job.host.stdout.writeName}): ${why}`);
  job.explain?.(sizing);
  return block;
}

/** @param {Job} job @param {string} why @returns {never} */
function sync(job, why) {
  const block = startSync(job, why);
  for (;;) writeAll(job.host.stdout.write, block);
}

/** @param {Job} job */
function native(job) {
  const { stdout } = job.host;
  const { name, threaded, pour } = stdout.openNative();
  const { block, sizing } = sizedBlock(job, "native", threaded);
  job.explain?.(`engine: native (${name}): as asked`);
  job.explain?.(sizing);
  // Each primitive hides some dead outputs, so one line tests the descriptor first.
  writeAll(stdout.write, job.line);
  return pour(block);
}

/**
 * Runs zero-copy for as long as it works. Only a failed write to stdout is thrown.
 * @param {Job} job
 * @param {string} why
 * @param {{ insist: boolean }} manner To insist is to go ahead even where it may not pay.
 * @returns {Promise<{ reason: string, started: boolean }>} The output ends on a whole line.
 */
async function tryZeroCopy(job, why, { insist }) {
  const { block, sizing } = sizedBlock(job, "zero-copy");
  let stream;
  try {
    const libc = job.host.loadLibc();
    const { openStream, requirePipeBudget } = await import("./zero-copy/stream.js");
    if (!insist) requirePipeBudget(libc);
    stream = openStream(libc, block, job.line.length);
    job.explain?.(`engine: zero-copy (tee through ${libc.name}): ${why}`);
    job.explain?.(`${sizing}; ${stream.layout}`);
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

  const { stdout, now } = job.host;
  const hunger = `${HUNGER.mebibytes} MiB within ${HUNGER.milliseconds} ms`;
  const block = startSync(job, `zero-copy waits for a reader that takes ${hunger}`);
  const blocks = Math.ceil((HUNGER.mebibytes * 2 ** 20) / block.length);
  let start;
  do {
    start = now();
    for (let i = 0; i < blocks; i++) writeAll(stdout.write, block);
  } while (now() - start > HUNGER.milliseconds);

  const { reason } = await tryZeroCopy(job, `the reader took ${hunger}`, { insist: false });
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
