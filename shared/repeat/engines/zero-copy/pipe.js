// This sender feeds a pipe. It calls tee(2) on the source, and naps while the pipe holds enough.
import { EAGAIN, resultOrErrno } from "../../../sys/errno.js";
import { bytesHeld, growPipe, STDOUT, whenWritable } from "../../../sys/libc.js";
import { FIRST_PACE, nextPace, spinner } from "./pacing.js";

/** @typedef {import("../../../sys/libc.js").Libc} Libc */
/** @typedef {import("../../job.js").Job} Job */

/**
 * @param {Libc} libc
 * @param {Job} job
 * @returns {(sent: number) => void} A function that naps. Call it when the pipe is full, with the
 *   bytes sent since the last call.
 */
function pacer(libc, { now, collectGarbage }) {
  let pace = FIRST_PACE;
  let lastQueued = 0;
  let lastTime = now();
  let slept = 0;
  return (sent) => {
    const queued = bytesHeld(libc, STDOUT);
    const time = now();
    const elapsed = (time - lastTime) * 1000;
    pace = nextPace(pace, { queued, taken: lastQueued + sent - queued, elapsed, slept });
    lastQueued = queued;
    lastTime = time;
    if (collectGarbage?.(time)) {
      // A pause for garbage collection says nothing of the reader, so the cycle starts again after
      // it.
      pace = { ...pace, nap: 0 };
      lastQueued = bytesHeld(libc, STDOUT);
      lastTime = now();
    }
    if (pace.nap === 0) return;
    libc.usleep(pace.nap);
    slept = (now() - time) * 1000;
  };
}

/**
 * @param {Libc} libc
 * @param {{ fd: number, bytes: number }} source
 * @param {Job} job
 * @returns {import("./engine.js").Sender}
 */
export function openPipeSender(libc, source, job) {
  const length = BigInt(source.bytes);
  const spin = spinner(job.now);
  const nap = pacer(libc, job);
  const tee = () => libc.tee(source.fd, STDOUT, length, 0);
  let result = source.bytes;
  let sent = 0;
  /** Calls tee once, and returns false if stdout was full. */
  function attempt() {
    result = resultOrErrno(libc, tee);
    return result !== -EAGAIN;
  }
  return {
    call: "tee",
    send() {
      if (result < source.bytes) {
        nap(sent);
        sent = 0;
      }
      if (!attempt()) spin(attempt);
      if (result === -EAGAIN) result = whenWritable(libc, tee);
      // The rest of a cut line follows through write, and is in the pipe too.
      sent += Math.ceil(result / job.line.length) * job.line.length;
      return result;
    },
    restarts: () => true,
    grow: () => growPipe(libc, STDOUT),
    close() {},
  };
}
