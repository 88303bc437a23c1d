import { writeAll } from "../../stdout/write-all.js";
import { supports } from "../engines.js";
import { fastReaderDetector } from "../fast-reader.js";
import { run as runSync, startSync } from "./sync.js";

/** @param {import("../job.js").Job} job */
export async function run(job) {
  if (!supports("zero-copy", job.stdout.destination)) {
    return runSync(job, { kind: "unsupported-destination" });
  }
  // FFI costs start-up time, so only --explain loads it before the reader has proved fast.
  try {
    if (job.explain) job.loadLibc();
  } catch (error) {
    return runSync(job, { kind: "no-zero-copy", error });
  }

  const next = startSync(job, { kind: "awaiting-fast-reader" });
  const isFast = fastReaderDetector(job.now);
  let block;
  do {
    block = next();
    writeAll(job.stdout.write, block);
  } while (!isFast(block.length));

  const { error } = await import("./zero-copy/engine.js").then(
    ({ tryZeroCopy }) => tryZeroCopy(job, { kind: "fast-reader" }),
    // Loading a module takes a descriptor, and there may be none to spare.
    (error) => ({ error }),
  );
  return runSync(job, { kind: "no-zero-copy", error });
}
