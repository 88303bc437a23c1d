// The line, and the block of whole lines that each write repeats.

const KiB = 1024;

/** The most that a Unix socket puts in one buffer: an order-3 page. */
export const SLOT_BYTES = 32 * KiB;

/** Target sizes. The first is used first; where there are more, the tuner picks among them. */
const TARGETS = {
  // `./compare.sh sizes` shows the trade. Smaller blocks cost more calls; larger ones fill a default
  // pipe, and the two sides then take turns instead of working at once.
  pipe: [8 * KiB, 4 * KiB, 16 * KiB],
  // On one core they take turns anyway.
  "one-core": [64 * KiB],
  socket: [128 * KiB],
  file: [256 * KiB],
  terminal: [4 * KiB],
  // One cache line short. Were each slot a whole number of pages, a reader's buffer would always lie at
  // one offset from it, and at the offset that malloc gives, AMD's Zen 3 copies five times slower.
  slot: [SLOT_BYTES - 64],
  // At least 512 KiB: whole lines must add up to 256 KiB, below which Bun.write resumes wrongly.
  threaded: [1024 * KiB],
};

/** @typedef {keyof typeof TARGETS | "line"} Rule What set the size. */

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
 * The one sizing rule: as many whole lines as fit the target, and never less than one.
 * @param {object} output
 * @param {number} output.lineBytes
 * @param {import("./job.js").Destination} output.destination
 * @param {boolean} [output.zeroCopy]
 * @param {boolean} [output.threaded] The native primitive hands each write to another thread.
 * @param {boolean} [output.oneCore]
 * @returns {{ bytes: number, alternatives: number[], rule: Rule }}
 */
export function blockSize({ lineBytes, destination, zeroCopy, threaded, oneCore }) {
  /** @type {keyof typeof TARGETS} */
  let rule = zeroCopy ? "slot" : threaded ? "threaded" : BY_DESTINATION[destination];
  if (rule === "pipe" && oneCore) rule = "one-core";
  const targets = TARGETS[rule];
  const [bytes = lineBytes, ...alternatives] = new Set(
    targets.map((target) => fitLines(target, lineBytes)),
  );
  return { bytes, alternatives, rule: bytes > /** @type {number} */ (targets[0]) ? "line" : rule };
}

/** @param {number} bytes @param {number} lineBytes */
export const wholeLines = (bytes, lineBytes) => bytes - (bytes % lineBytes);

/** @param {number} target @param {number} lineBytes Whole lines, and never less than one. */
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
