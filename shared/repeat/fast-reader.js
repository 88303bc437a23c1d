// Setting up zero-copy, or growing a buffer, pays only for a fast reader. Below 128 MiB/s
// plain writes cost little CPU, and leave no backlog.

/** @typedef {{ bytes: number, milliseconds: number }} Threshold */

/**
 * @type {Threshold} Zero-copy starts at this threshold. Setting it up takes about as long as
 *   writing this many bytes.
 */
export const FAST_READER = { bytes: 4 * 2 ** 20, milliseconds: 30 };
/**
 * @type {Threshold} Stdout's buffer grows at this threshold. It is far more than the grown buffer
 *   holds, so that a brief reader is never left with a large backlog.
 */
export const GROW_BUFFER = { bytes: 64 * 2 ** 20, milliseconds: 500 };

/**
 * @param {Threshold} threshold
 * @param {() => number} now
 * @param {(time: number) => unknown} [onSlow] This is called when the reader falls short. It
 *   returns true if it paused the thread, and the pause is then not counted against the reader.
 * @returns {(bytes: number) => boolean} A function to call with each write's length. It returns
 *   true when the reader has just taken the threshold's bytes within the threshold's time.
 */
export function fastReaderDetector(threshold, now, onSlow) {
  let start = now();
  let taken = 0;
  return (bytes) => {
    taken += bytes;
    if (taken < threshold.bytes) return false;
    const elapsed = now() - start;
    start += elapsed;
    taken = 0;
    if (elapsed <= threshold.milliseconds) return true;
    if (onSlow?.(start)) start = now();
    return false;
  };
}
