import { writeAll } from "../../stdout/write-all.js";
import { blocksFor } from "../block-tuner.js";

/** @param {import("../job.js").Job} job */
export function run(job) {
  const { name, threaded, writeForever } = job.stdout.openNative();
  job.explain?.({ kind: "engine", engine: "native", via: name, reason: { kind: "asked" } });
  const next = blocksFor(job, { threaded });
  // Each primitive hides some dead outputs, so one line tests the descriptor first.
  writeAll(job.stdout.write, job.line);
  return writeForever(next);
}
