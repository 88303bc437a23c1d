// Only a hungry reader is worth a larger pipe, or the setting up of zero-copy.

/**
 * Plain writes need about as long for 64 MiB as zero-copy needs to start. Below 128 MiB/s they
 * cost little CPU, and leave no backlog.
 */
const MEBIBYTES = 64;
const MILLISECONDS = 500;

export const HUNGER = `${MEBIBYTES} MiB within ${MILLISECONDS} ms`;

/**
 * @param {() => number} now
 * @returns {(bytes: number) => boolean} Given each write's length; true when hunger has just shown.
 */
export function hungerMeter(now) {
  let start = now();
  let taken = 0;
  return (bytes) => {
    taken += bytes;
    if (taken < MEBIBYTES * 2 ** 20) return false;
    const elapsed = now() - start;
    start += elapsed;
    taken = 0;
    return elapsed <= MILLISECONDS;
  };
}
