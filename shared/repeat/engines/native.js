// The native engine repeats the block with the runtime's own stdout API.
import { writeAll } from "../../stdout/write-all.js";
import { codeOf } from "../../sys/errno.js";
import { blockFor } from "../block.js";

/** @param {import("../job.js").Job} job */
export async function run(job) {
  const { name, threaded, writeForever } = job.stdout.openNative(job.line.length);
  job.explain?.({ kind: "engine", engine: "native", via: name, reason: { kind: "asked" } });
  const oneCore = job.cores() === 1;
  const block = blockFor(job, { threaded, oneCore });
  // Each runtime's API hides some write errors, so a plain write of one line tests stdout first.
  writeAll(job.stdout.write, job.line);
  try {
    return await writeForever(block);
  } catch (error) {
    if (!threaded || codeOf(error) !== "EMSGSIZE") throw error;
    // A datagram goes whole or not at all, so nothing of the refused block was sent.
    return writeForever(blockFor(job, { oneCore }));
  }
}
