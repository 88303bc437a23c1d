// This file builds the source: the private pipe that tee(2) copies from. Even if a call fails or
// moves too few bytes, the source holds an exact prefix of the output.

import { callError, resultOrErrno } from "../../../sys/errno.js";
import {
  AF_UNIX,
  F_GETPIPE_SZ,
  growPipe,
  O_CLOEXEC,
  O_NONBLOCK,
  SOCK_STREAM,
  SPLICE_F_NONBLOCK,
} from "../../../sys/libc.js";
import { SLOT_BYTES, wholeLines } from "../../block.js";

/** @typedef {import("../../../sys/libc.js").Libc} Libc */
/** @typedef {[read: number, write: number]} Ends */

/**
 * The source has 64 slots. More would save calls, but forty writers, each with this and a 1 MiB
 * stdout, must stay under pipe-user-pages-soft (64 MiB), past which all the user's new pipes
 * shrink.
 */
const SOURCE_CAPACITY = 256 * 1024;
/** A new pipe with fewer pages than this means that the user is already past that limit. */
const DEFAULT_SLOTS = 16;
/**
 * This many slots have pages of their own, and the rest refer to those again. With fewer, the two
 * cores fight over the pages' reference counts. With more, the pages do not fit in the reader's CPU
 * cache.
 */
const DISTINCT_SLOTS = 8;

/** @param {Libc} libc @param {number[]} [opened] @returns {Ends} */
export function openPipe(libc, opened) {
  const ends = new Int32Array(2);
  const result = resultOrErrno(libc, () => libc.pipe2(ends, O_NONBLOCK | O_CLOEXEC));
  if (result < 0) throw callError("pipe2", -result);
  const [read = -1, write = -1] = ends;
  opened?.push(read, write);
  growPipe(libc, write, SOURCE_CAPACITY);
  return [read, write];
}

/**
 * Throws if this user has used up the kernel's allowance for pipes. The source would then be too
 * small to pay off, and the user's other programs need what is left.
 * @param {Libc} libc
 */
export function requirePipeBudget(libc) {
  const ends = new Int32Array(2);
  if (libc.pipe2(ends, O_CLOEXEC) < 0) return;
  const capacity = libc.fcntl(/** @type {number} */ (ends[0]), F_GETPIPE_SZ, 0);
  for (const end of ends) libc.close(end);
  if (capacity >= 0 && capacity < DEFAULT_SLOTS * libc.getpagesize()) {
    throw new Error("this user's pipes are over fs.pipe-user-pages-soft");
  }
}

/**
 * Calls `step` with the count so far, until it has moved `total` bytes or can move no more.
 * @param {Libc} libc
 * @param {number} total
 * @param {(done: number) => number} step
 */
function move(libc, total, step) {
  let done = 0;
  while (done < total) {
    const count = resultOrErrno(libc, () => step(done));
    if (count <= 0) break;
    done += count;
  }
  return done;
}

/**
 * Fills a pipe with wide slots, and returns the bytes that it holds. write(2) would fill slots of 4
 * KiB, but bytes spliced from a Unix socket keep the socket's 32 KiB buffers.
 * @param {Libc} libc
 * @param {number[]} opened
 * @param {number} pipe
 * @param {Uint8Array} block
 * @param {number} total
 */
function fillWide(libc, opened, pipe, block, total) {
  const ends = new Int32Array(2);
  const type = SOCK_STREAM | O_NONBLOCK | O_CLOEXEC;
  if (resultOrErrno(libc, () => libc.socketpair(AF_UNIX, type, 0, ends)) < 0) return 0;
  const [from = -1, to = -1] = ends;
  opened.push(from, to);

  const slot = new Uint8Array(SLOT_BYTES);
  let held = 0;
  while (held < total) {
    const piece = block.subarray(held % block.length).subarray(0, SLOT_BYTES);
    slot.set(piece);
    // A send of less than a full slot may be cut into several buffers, so each send is padded, and
    // the padding is read away afterwards.
    const sent = move(libc, SLOT_BYTES, (n) =>
      libc.write(to, slot.subarray(n), BigInt(SLOT_BYTES - n)),
    );
    if (sent < SLOT_BYTES) break;
    const spliced = move(libc, piece.length, (n) =>
      libc.splice(from, 0n, pipe, 0n, BigInt(piece.length - n), SPLICE_F_NONBLOCK),
    );
    held += spliced;
    const pad = SLOT_BYTES - piece.length;
    if (spliced < piece.length) break;
    if (move(libc, pad, (n) => libc.read(from, slot, BigInt(pad - n))) < pad) break;
  }
  return held;
}

/**
 * @param {Libc} libc
 * @param {Uint8Array} block
 * @param {number} lineBytes
 * @returns {{ fd: number, bytes: number, wide: boolean }} `bytes` is whole lines, unless not even
 *   one line fits.
 */
export function openSource(libc, block, lineBytes) {
  /** @type {number[]} */
  const opened = [];
  let fd = -1;
  try {
    const [seed, intoSeed] = openPipe(libc, opened);
    const slotsPerBlock = Math.ceil(block.length / SLOT_BYTES);
    const total = block.length * Math.ceil(DISTINCT_SLOTS / slotsPerBlock);
    const wide = fillWide(libc, opened, intoSeed, block, total);
    const narrow = move(libc, total - wide, (n) => {
      const rest = block.subarray((wide + n) % block.length);
      return libc.write(intoSeed, rest, BigInt(rest.length));
    });
    if (wide + narrow === 0) throw new Error("a new pipe takes no bytes");

    const seedBytes = wholeLines(wide + narrow, lineBytes);
    const [source, intoSource] = openPipe(libc, opened);
    const copy = () => libc.tee(seed, intoSource, BigInt(seedBytes), SPLICE_F_NONBLOCK);
    let copied = 0;
    // tee starts from the front each time, so the first short copy must be the last.
    for (let count = seedBytes; count > 0 && count === seedBytes; copied += Math.max(count, 0)) {
      count = resultOrErrno(libc, copy);
    }
    const bytes = wholeLines(copied, lineBytes);
    fd = bytes > 0 ? source : seed;
    const held = bytes || seedBytes || wide + narrow;
    // A sandbox may splice and still keep pages. Only wide slots let a pipe hold more than its
    // size.
    return { fd, bytes: held, wide: wide > narrow && held > libc.fcntl(fd, F_GETPIPE_SZ, 0) };
  } finally {
    for (const other of opened) if (other !== fd) libc.close(other);
  }
}
