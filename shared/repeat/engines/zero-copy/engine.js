// The zero-copy engine fills a private pipe with whole lines once. It then hands stdout references
// to that pipe's pages, so that the kernel copies no bytes.
import { writeAll } from "../../../stdout/write-all.js";
import { callError, EPIPE, isOutputError, systemError } from "../../../sys/errno.js";
import { blockSize, makeBlock } from "../../block.js";
import { fastReaderDetector, GROW_BUFFER } from "../../fast-reader.js";
import { openPipeSender } from "./pipe.js";
import { openSocketSender } from "./socket.js";
import { openSource, requirePipeBudget } from "./source.js";

/** @typedef {import("../../job.js").Job} Job */
/** @typedef {import("../../job.js").Reason} Reason */

/**
 * A sender moves bytes from the source, which is the private pipe, to stdout.
 * @typedef {object} Sender
 * @property {string} call The system call that does it.
 * @property {() => number} send Waits for room and sends. Returns the bytes sent, or minus errno.
 * @property {() => boolean} restarts Returns true if the next `send` starts again at the front of
 *   the source.
 * @property {() => void} grow Asks for a larger buffer on stdout, and accepts a refusal.
 * @property {() => void} close
 */

/**
 * Sends until a call fails. The output then ends on a whole line, so that plain writes can take
 * over.
 * @param {Sender} sender
 * @param {Job} job
 * @param {(bytes: number) => boolean} deservesBuffer
 */
function stream(sender, { line, stdout }, deservesBuffer) {
  for (let started = false, grown = false, inLine = 0; ; started = true) {
    const count = sender.send();
    // gVisor's tee and splice raise no SIGPIPE, but its write does.
    if (count === -EPIPE) stdout.write(line.subarray(inLine));
    if (isOutputError(-count)) throw systemError(-count);
    if (count > 0) inLine = (inLine + count) % line.length;
    if (inLine > 0 && (count <= 0 || sender.restarts())) {
      writeAll(stdout.write, line.subarray(inLine));
      inLine = 0;
    }
    if (count <= 0) return { error: callError(sender.call, -count), started };
    // The buffer grows only after a call has succeeded, which proves that zero-copy works on it.
    if (!grown && deservesBuffer(count)) {
      sender.grow();
      grown = true;
    }
  }
}

/**
 * Runs zero-copy for as long as it works. Only a failed write to stdout is thrown.
 * @param {Job} job
 * @param {Reason} reason
 * @returns {Promise<import("../../engines.js").Stop>}
 */
export async function tryZeroCopy(job, reason) {
  const { line, stdout, explain } = job;
  const asked = reason.kind === "asked";
  const { bytes, rule } = blockSize({
    lineBytes: line.length,
    destination: "pipe",
    zeroCopy: true,
  });
  let libc;
  let source;
  let sender;
  try {
    libc = await job.loadLibc();
    if (!asked) requirePipeBudget(libc);
    source = openSource(libc, makeBlock(line, bytes), line.length);
    const open = stdout.destination === "socket" ? openSocketSender : openPipeSender;
    sender = open(libc, source, job);
  } catch (error) {
    if (source) libc?.close(source.fd);
    return { error, started: false };
  }
  explain?.({
    kind: "engine",
    engine: "zero-copy",
    via: `${sender.call} through ${libc.name}`,
    reason,
  });
  explain?.({ kind: "block", bytes, rule });
  explain?.({ kind: "source", bytes: source.bytes, wide: source.wide });
  try {
    return stream(sender, job, asked ? () => true : fastReaderDetector(GROW_BUFFER, job.now));
  } finally {
    sender.close();
    libc.close(source.fd);
  }
}
