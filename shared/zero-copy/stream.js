import { EAGAIN, EBADF, EPIPE, MAX_RETRIES, outcomeOf } from "../errno.js";
import { systemError } from "../errors.js";
import { growStdout, POLLOUT, PR_SET_TIMERSLACK } from "../libc.js";
import { writeAll } from "../write-all.js";
import { bytesHeld, failure } from "./calls.js";
import { FIRST_PACE, nextPace } from "./pace.js";
import { openSource } from "./source.js";
import { spinner } from "./spin.js";

export { requirePipeBudget } from "./source.js";

/** @typedef {import("../libc.js").Libc} Libc */

const STDOUT = 1;

/**
 * @param {Libc} libc
 * @param {() => number} now
 * @returns {(sent: number) => void} To call when the pipe is full, with the bytes sent since last.
 */
function pacer(libc, now) {
  // By default Linux may add 50 µs to a sleep, and pv can empty the pipe in 120.
  libc.prctl(PR_SET_TIMERSLACK, 1000n, 0n, 0n, 0n);
  let pace = FIRST_PACE;
  let lastStock = 0;
  let lastTime = now();
  let slept = 0;
  return (sent) => {
    const stock = bytesHeld(libc, STDOUT);
    const time = now();
    const elapsed = (time - lastTime) * 1000;
    pace = nextPace(pace, { stock, taken: lastStock + sent - stock, elapsed, slept });
    lastStock = stock;
    lastTime = time;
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
    result = outcomeOf(libc, tee);
    return result !== -EAGAIN;
  }
  return () => {
    if (!attempt()) spin(attempt);
    for (let i = 0; result === -EAGAIN && i < MAX_RETRIES; i++) {
      if (outcomeOf(libc, awaitRoom) < 0) break;
      attempt();
    }
    return result;
  };
}

/**
 * Sets zero-copy up, or throws with the reason and leaves nothing behind.
 * @param {Libc} libc
 * @param {Uint8Array} block
 * @param {number} lineBytes
 */
export function openStream(libc, block, lineBytes) {
  const source = openSource(libc, block, lineBytes);

  return {
    layout: `${source.bytes} bytes a call, in ${source.wide ? "wide" : "4 KiB"} slots`,

    /**
     * Streams until tee fails. The output then ends on a whole line, for plain writes to go on.
     * @param {import("../host.js").Write} write
     * @param {() => number} now
     */
    pour(write, now) {
      const tee = sender(libc, source, now);
      const rest = pacer(libc, now);
      for (let started = false, sent = 0; ; started = true) {
        const count = tee();
        if (count <= 0) {
          libc.close(source.fd);
          if (count === -EPIPE || count === -EBADF) throw systemError(-count);
          return { reason: count ? failure("tee", -count) : "tee: no progress", started };
        }
        // Only a pipe that tee is known to work on is worth the user's pipe budget.
        if (!started) growStdout(libc);
        // tee always starts from the front of the source, so a cut line is finished by hand.
        const cut = count % lineBytes;
        if (cut > 0) writeAll(write, block.subarray(cut, lineBytes));
        sent += cut > 0 ? count - cut + lineBytes : count;
        if (count < source.bytes) {
          rest(sent);
          sent = 0;
        }
      }
    },
  };
}
