// The sync engine repeats the block with plain blocking writes.
import { writeAll } from "../../stdout/write-all.js";
import { blockFor } from "../block.js";
import { FAST_READER, fastReaderDetector } from "../fast-reader.js";

/** @typedef {import("../job.js").Job} Job */
/** @typedef {import("../job.js").Reason} Reason */

/** @param {Job} job @param {Reason} reason */
export const explainSync = ({ explain, stdout }, reason) =>
  explain?.({ kind: "engine", engine: "sync", via: stdout.writeName, reason });

/**
 * Writes blocks until the reader proves fast. It does not ask how many cores there are, because
 * Node must load a module to answer, and a short job would pay for that.
 * @param {Job} job
 */
export function writeUntilFast(job) {
  const block = blockFor(job);
  const isFast = fastReaderDetector(FAST_READER, job.now, job.collectGarbage);
  do writeAll(job.stdout.write, block);
  while (!isFast(block.length));
}

/** Garbage collection is offered once in this many bytes, so that reading the clock costs nothing. */
const BYTES_BETWEEN_COLLECTIONS = 2 ** 20;

/**
 * Writes blocks until a write fails.
 * @param {Job} job
 * @returns {never}
 */
export function writeForever(job) {
  const block = blockFor(job, { oneCore: job.cores() === 1 });
  const { write } = job.stdout;
  for (;;) {
    for (let sent = 0; sent < BYTES_BETWEEN_COLLECTIONS; sent += block.length)
      writeAll(write, block);
    job.collectGarbage?.(job.now());
  }
}
