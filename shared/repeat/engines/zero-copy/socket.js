// This sender feeds a stream socket. tee(2) needs a pipe on both sides and splice(2) uses up its
// input, so the source is teed into a staging pipe, and the staging pipe is spliced to stdout.
import { callError, EAGAIN, resultOrErrno } from "../../../sys/errno.js";
import { AF_UNIX, SOCK_STREAM, STDOUT, whenWritable } from "../../../sys/libc.js";
import { openPipe } from "./source.js";

/** @typedef {import("../../../sys/libc.js").Libc} Libc */

const SOL_SOCKET = 1;
const SO_TYPE = 3;
const SO_SNDBUF = 7;
const SO_DOMAIN = 39;
const SPLICE_F_MORE = 4;

/**
 * Each splice into TCP sends two loopback segments. Shorter splices cost more calls, and longer
 * ones keep acknowledgements waiting for the socket's lock.
 */
const NETWORK_SPLICE = 128 * 1024;
/**
 * A Unix socket is asked for this send buffer. Linux caps the request at net.core.wmem_max, and
 * then doubles it. The writer is woken when a quarter is left, which must last until the writer
 * runs. A larger buffer measures no faster.
 */
const SEND_BUFFER = 2 * 2 ** 20;
/**
 * This is the largest buffer that the usual wmem_max allows. A buffer this large is left alone,
 * because our request could shrink it.
 */
const ALREADY_RAISED = 2 * 212_992;

/** @param {Libc} libc @param {number} name */
function socketOption(libc, name) {
  const value = new Int32Array(1);
  const get = () => libc.getsockopt(STDOUT, SOL_SOCKET, name, value, Int32Array.of(4));
  const result = resultOrErrno(libc, get);
  if (result < 0) throw callError("getsockopt", -result);
  return /** @type {number} */ (value[0]);
}

/**
 * @param {Libc} libc
 * @param {{ fd: number, bytes: number }} source
 * @param {import("../../job.js").Job} job
 * @returns {import("./engine.js").Sender}
 */
export function openSocketSender(libc, source, { now, collectGarbage }) {
  if (socketOption(libc, SO_TYPE) !== SOCK_STREAM) throw new Error("stdout is not a stream socket");
  const local = socketOption(libc, SO_DOMAIN) === AF_UNIX;
  // TCP sizes its own buffer, and setting one would turn that off.
  const growable = local && socketOption(libc, SO_SNDBUF) < ALREADY_RAISED;
  const [staging, intoStaging] = openPipe(libc);

  const whole = BigInt(source.bytes);
  const length = local ? whole : BigInt(NETWORK_SPLICE);
  const refill = () => libc.tee(source.fd, intoStaging, whole, 0);
  // More always follows, and saying so spares TCP a short segment at the end of each call.
  const splice = () => libc.splice(staging, 0n, STDOUT, 0n, length, SPLICE_F_MORE);
  let staged = 0;
  return {
    call: "splice",
    send() {
      if (staged === 0) {
        collectGarbage?.(now());
        staged = resultOrErrno(libc, refill);
        if (staged <= 0) return staged;
      }
      let count = resultOrErrno(libc, splice);
      if (count === -EAGAIN) count = whenWritable(libc, splice);
      staged -= count;
      return count;
    },
    restarts: () => staged === 0,
    grow() {
      if (growable) libc.setsockopt(STDOUT, SOL_SOCKET, SO_SNDBUF, Int32Array.of(SEND_BUFFER), 4);
    },
    close() {
      libc.close(staging);
      libc.close(intoStaging);
    },
  };
}
