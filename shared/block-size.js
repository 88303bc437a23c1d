const KiB = 1024;

/** The most that a Unix socket puts in one buffer: an order-3 page. */
export const SLOT_BYTES = 32 * KiB;

/** @typedef {{ bytes: number, why: string, rivals?: number[] }} Size `rivals` are raced against `bytes`. */

/**
 * `./compare.sh sizes` shows the trade. Large blocks fill a default pipe and make the two sides
 * take turns; small ones cost more calls, which shows on one core.
 * @type {Size}
 */
const PIPE = {
  bytes: 8 * KiB,
  why: "small, so that writer and reader overlap",
  rivals: [4 * KiB, 16 * KiB, 32 * KiB, 64 * KiB],
};

/** @type {Record<import("./host.js").Destination, Size>} */
const BY_DESTINATION = {
  pipe: PIPE,
  unknown: PIPE,
  socket: { bytes: 128 * KiB, why: "fits a default socket buffer" },
  file: { bytes: 256 * KiB, why: "few calls, and still inside the CPU's cache" },
  device: { bytes: 256 * KiB, why: "few calls, and still inside the CPU's cache" },
  terminal: { bytes: 4 * KiB, why: "one terminal buffer, so that Ctrl-C shows at once" },
};

/** @type {Size} */
const SLOT = { bytes: SLOT_BYTES, why: "the widest pipe slot" };
/**
 * At least 512 KiB: whole lines must add up to 256 KiB, below which Bun.write resumes wrongly.
 * @type {Size}
 */
const THREADED = { bytes: 1024 * KiB, why: "large, to spread the cost of a thread hand-off" };

/**
 * The one sizing rule: as many whole lines as fit the target, and never less than one.
 * @param {object} output
 * @param {number} output.lineBytes
 * @param {"native" | "sync" | "zero-copy"} output.engine
 * @param {import("./host.js").Destination} output.destination
 * @param {boolean} [output.threaded] The native primitive hands each write to another thread.
 * @returns {Required<Size>}
 */
export function blockSize({ lineBytes, engine, destination, threaded = false }) {
  const target = engine === "zero-copy" ? SLOT : threaded ? THREADED : BY_DESTINATION[destination];
  const [bytes = lineBytes, ...rivals] = new Set(
    [target.bytes, ...(target.rivals ?? [])].map((most) => fitLines(most, lineBytes)),
  );
  return { bytes, rivals, why: lineBytes > target.bytes ? "one whole line" : target.why };
}

/** @param {number} bytes @param {number} lineBytes */
export const wholeLines = (bytes, lineBytes) => bytes - (bytes % lineBytes);

/** @param {number} target @param {number} lineBytes Whole lines, and never less than one. */
export const fitLines = (target, lineBytes) => wholeLines(target, lineBytes) || lineBytes;
