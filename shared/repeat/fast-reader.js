// Only a fast reader is worth the setting up of zero-copy, or a larger buffer. Below 128 MiB/s
// plain writes cost little CPU, and leave no backlog.

/** @typedef {{ bytes: number, milliseconds: number }} Threshold */

/** @type {Threshold} Plain writes need about as long for this much as zero-copy needs to start. */
export const FAST_READER = { bytes: 4 * 2 ** 20, milliseconds: 30 };
/** @type {Threshold} Far more than the larger buffer holds, so that a brief reader is not left with it. */
export const GROW_BUFFER = { bytes: 64 * 2 ** 20, milliseconds: 500 };

/**
 * @param {Threshold} threshold
 * @param {() => number} now
 * @param {(time: number) => unknown} [onSlow] Called when the reader falls short. True if it paused.
 * @returns {(bytes: number) => boolean} Takes each write's length. True when the threshold's bytes
 *   have just gone within its time.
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
