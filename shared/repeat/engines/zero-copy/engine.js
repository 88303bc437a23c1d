import { makeBlock } from "../../block.js";
import { blockSize } from "../../block-size.js";
import { EngineUnavailable } from "../../engines.js";
import { run as runSync } from "../sync.js";
import { openSource, requirePipeBudget } from "./source.js";
import { streamFrom } from "./stream.js";

/** @typedef {import("../../job.js").Job} Job */

/**
 * Runs zero-copy for as long as it works. Only a failed write to stdout is thrown.
 * @param {Job} job
 * @param {import("../../job.js").Reason} reason
 * @returns {{ error: unknown, started: boolean }} The output ends on a whole line.
 */
export function tryZeroCopy(job, reason) {
  const lineBytes = job.line.length;
  const { bytes, rule } = blockSize({ lineBytes, destination: "pipe", zeroCopy: true });
  let libc;
  let source;
  try {
    libc = job.loadLibc();
    if (reason.kind !== "asked") requirePipeBudget(libc);
    source = openSource(libc, makeBlock(job.line, bytes), lineBytes);
  } catch (error) {
    return { error, started: false };
  }
  job.explain?.({ kind: "engine", engine: "zero-copy", via: `tee through ${libc.name}`, reason });
  job.explain?.({ kind: "block", bytes, rule, tuning: false });
  job.explain?.({ kind: "source", bytes: source.bytes, wide: source.wide });
  return streamFrom(source, libc, job);
}

/** @param {Job} job */
export async function run(job) {
  const { error, started } = tryZeroCopy(job, { kind: "asked" });
  if (!started) throw new EngineUnavailable("", { cause: error });
  job.onFallback?.(error);
  return runSync(job, { kind: "no-zero-copy", error });
}
