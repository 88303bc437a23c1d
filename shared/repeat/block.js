// This file builds the line, and the block of whole lines that each write repeats.

const KiB = 1024;

/** The most bytes that a Unix socket puts in one kernel buffer: eight pages of 4 KiB. */
export const SLOT_BYTES = 32 * KiB;

/** The size that a block aims for in each case. `./compare.sh sizes` measures the alternatives. */
const TARGETS = {
  // Smaller blocks cost more system calls. Larger ones fill a default pipe, so that the writer and
  // the reader take turns instead of working at once.
  pipe: 8 * KiB,
  // On one core the writer and the reader take turns anyway, so each write may fill the pipe.
  "one-core": 64 * KiB,
  socket: 128 * KiB,
  file: 256 * KiB,
  terminal: 4 * KiB,
  // A zero-copy block is one cache line short of a slot. If it were a whole number of pages, every
  // copy by the reader would have the same alignment, and AMD's Zen 3 copies five times slower at
  // the alignment that malloc gives.
  slot: SLOT_BYTES - 64,
  // Bun.write resumes a short write at the wrong byte unless the block has 256 KiB or more. Rounding
  // down to whole lines can halve a block, so this target must be at least 512 KiB.
  threaded: 1024 * KiB,
};

/** @typedef {keyof typeof TARGETS | "line"} Rule The case that decided a block's size. */

/** @type {Record<import("./job.js").Destination, keyof typeof TARGETS>} */
const BY_DESTINATION = {
  pipe: "pipe",
  unknown: "pipe",
  socket: "socket",
  file: "file",
  device: "file",
  terminal: "terminal",
};

/**
 * The one sizing rule: a block holds as many whole lines as fit its target, and at least one.
 * @param {object} output
 * @param {number} output.lineBytes
 * @param {import("./job.js").Destination} output.destination
 * @param {boolean} [output.zeroCopy]
 * @param {boolean} [output.threaded] True if each write is handed to another thread.
 * @param {boolean} [output.oneCore]
 * @returns {{ bytes: number, rule: Rule }}
 */
export function blockSize({ lineBytes, destination, zeroCopy, threaded, oneCore }) {
  /** @type {keyof typeof TARGETS} */
  let rule = zeroCopy ? "slot" : threaded ? "threaded" : BY_DESTINATION[destination];
  if (rule === "pipe" && oneCore) rule = "one-core";
  const target = TARGETS[rule];
  return { bytes: fitLines(target, lineBytes), rule: lineBytes > target ? "line" : rule };
}

/**
 * Rounds a size down to whole lines, which can give 0.
 * @param {number} bytes @param {number} lineBytes
 */
export const wholeLines = (bytes, lineBytes) => bytes - (bytes % lineBytes);

/**
 * Rounds a size down to whole lines, but never below one line.
 * @param {number} target @param {number} lineBytes
 */
export const fitLines = (target, lineBytes) => wholeLines(target, lineBytes) || lineBytes;

const SPACE = 0x20;
const NEWLINE = 0x0a;
const Y = 0x79;

/**
 * @param {Uint8Array[]} operands
 * @returns {Uint8Array} The operands joined by spaces, or `y`, and a newline.
 */
export function makeLine(operands) {
  if (operands.length === 0) return Uint8Array.of(Y, NEWLINE);
  const line = new Uint8Array(operands.reduce((sum, operand) => sum + operand.length + 1, 0));
  line.fill(SPACE);
  let at = 0;
  for (const operand of operands) {
    line.set(operand, at);
    at += operand.length + 1;
  }
  line[at - 1] = NEWLINE;
  return line;
}

/**
 * @param {Uint8Array} line
 * @param {number} size A multiple of the line's length.
 */
export function makeBlock(line, size) {
  const block = new Uint8Array(size);
  block.set(line);
  for (let filled = line.length; filled < size; filled *= 2) block.copyWithin(filled, 0, filled);
  return block;
}

/**
 * Builds the block for a job's plain writes, and reports its size to `--explain`.
 * @param {import("./job.js").Job} job
 * @param {{ threaded?: boolean, oneCore?: boolean }} [conditions] See `blockSize`.
 */
export function blockFor({ line, stdout, explain }, conditions) {
  const size = blockSize({
    lineBytes: line.length,
    destination: stdout.destination,
    ...conditions,
  });
  explain?.({ kind: "block", ...size });
  return makeBlock(line, size.bytes);
}
