// Only a fast reader is worth a larger pipe, or the setting up of zero-copy.

/**
 * Plain writes need about as long for 64 MiB as zero-copy needs to start. Below 128 MiB/s they
 * cost little CPU, and leave no backlog.
 */
export const FAST_READER = { bytes: 64 * 2 ** 20, milliseconds: 500 };

/**
 * @param {() => number} now
 * @returns {(bytes: number) => boolean} Takes each write's length. True when the last
 *   FAST_READER.bytes went within its time.
 */
export function fastReaderDetector(now) {
  let start = now();
  let taken = 0;
  return (bytes) => {
    taken += bytes;
    if (taken < FAST_READER.bytes) return false;
    const elapsed = now() - start;
    start += elapsed;
    taken = 0;
    return elapsed <= FAST_READER.milliseconds;
  };
}
