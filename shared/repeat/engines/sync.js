import { writeAll } from "../../stdout/write-all.js";
import { blockSize, makeBlock } from "../block.js";
import { FAST_READER, fastReaderDetector } from "../fast-reader.js";

/** @typedef {import("../job.js").Job} Job */
/** @typedef {import("../job.js").Reason} Reason */

/** @param {Job} job @param {Reason} reason */
export const explainSync = ({ explain, stdout }, reason) =>
  explain?.({ kind: "engine", engine: "sync", via: stdout.writeName, reason });

/**
 * Writes blocks of one size until the reader proves fast. Nothing more is loaded before that.
 * @param {Job} job
 */
export function writeUntilFast({ line, stdout, now, explain, collectGarbage }) {
  const { destination } = stdout;
  const { bytes, alternatives, rule } = blockSize({ lineBytes: line.length, destination });
  explain?.({ kind: "block", bytes, rule, tuning: alternatives.length > 0 });
  const block = makeBlock(line, bytes);
  const isFast = fastReaderDetector(FAST_READER, now, collectGarbage);
  do writeAll(stdout.write, block);
  while (!isFast(bytes));
}

/** @param {Job} job @returns {Promise<never>} */
export async function writeForever(job) {
  // Loading a module takes a descriptor, and there may be none to spare.
  const tuner = await import("../block-tuner.js").catch(() => undefined);
  if (!tuner) for (;;) writeUntilFast({ ...job, explain: undefined });
  const next = tuner.tunedBlocks(job);
  for (;;) writeAll(job.stdout.write, next());
}
