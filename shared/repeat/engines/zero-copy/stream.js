import { writeAll } from "../../../stdout/write-all.js";
import { EAGAIN, EBADF, EPIPE, MAX_RETRIES, resultOrErrno } from "../../../sys/errno.js";
import { systemError } from "../../../sys/errors.js";
import { growStdout, POLLOUT } from "../../../sys/libc.js";
import { bytesHeld, callError } from "./calls.js";
import { FIRST_PACE, nextPace } from "./pace.js";
import { spinner } from "./spin.js";

/** @typedef {import("../../../sys/libc.js").Libc} Libc */
/** @typedef {import("../../job.js").Job} Job */

const STDOUT = 1;

/**
 * @param {Libc} libc
 * @param {Job} job
 * @returns {(sent: number) => void} To call when the pipe is full, with the bytes sent since last.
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
      // The pause says nothing of the reader: start the cycle again after it.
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
 * @param {() => number} now
 * @returns {() => number} Waits for room in stdout. Gives the bytes sent, or minus errno.
 */
function sender(libc, source, now) {
  const length = BigInt(source.bytes);
  const writable = Int32Array.of(STDOUT, POLLOUT);
  const spin = spinner(now);
  const tee = () => libc.tee(source.fd, STDOUT, length, 0);
  const awaitRoom = () => libc.poll(writable, 1n, -1);
  let result = 0;
  /** False if stdout was full. */
  function attempt() {
    result = resultOrErrno(libc, tee);
    return result !== -EAGAIN;
  }
  return () => {
    if (!attempt()) spin(attempt);
    for (let i = 0; result === -EAGAIN && i < MAX_RETRIES; i++) {
      if (resultOrErrno(libc, awaitRoom) < 0) break;
      attempt();
    }
    return result;
  };
}

/**
 * Streams until tee fails. The output then ends on a whole line, for plain writes to go on.
 * @param {{ fd: number, bytes: number }} source Closed at the end.
 * @param {Libc} libc
 * @param {Job} job
 */
export function streamFrom(source, libc, job) {
  const { line, stdout } = job;
  const tee = sender(libc, source, job.now);
  const nap = pacer(libc, job);
  for (let started = false, sent = 0; ; started = true) {
    const count = tee();
    if (count <= 0) {
      libc.close(source.fd);
      if (count === -EPIPE || count === -EBADF) throw systemError(-count);
      return { error: count ? callError("tee", -count) : new Error("tee: no progress"), started };
    }
    // Only a pipe that tee is known to work on is worth the user's pipe budget.
    if (!started) growStdout(libc);
    // tee always starts from the front of the source, so a cut line is finished with write.
    const cut = count % line.length;
    if (cut > 0) writeAll(stdout.write, line.subarray(cut));
    sent += cut > 0 ? count - cut + line.length : count;
    if (count < source.bytes) {
      nap(sent);
      sent = 0;
    }
  }
}
