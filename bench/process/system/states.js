// The letters by which /proc and ps give a thread's state.

/**
 * A wait for the disk (D, or U on macOS) counts: a page fault only delays the work in hand. A write
 * that waits for its reader sleeps in another state.
 * @param {string | undefined} state
 */
export const isAtWork = (state) => state === "R" || state === "D" || state === "U";
