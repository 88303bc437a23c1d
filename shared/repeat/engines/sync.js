import { writeAll } from "../../stdout/write-all.js";
import { blocksFor } from "../block-tuner.js";

/** @typedef {import("../job.js").Job} Job */
/** @typedef {import("../job.js").Reason} Reason */

/** @param {Job} job @param {Reason} reason */
export function startSync(job, reason) {
  job.explain?.({ kind: "engine", engine: "sync", via: job.stdout.writeName, reason });
  return blocksFor(job);
}

/** @param {Job} job @param {Reason} [reason] @returns {never} */
export function run(job, reason = { kind: "asked" }) {
  const next = startSync(job, reason);
  for (;;) writeAll(job.stdout.write, next());
}
