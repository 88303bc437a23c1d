// The bounds on a program under test.

/** For programs that may eat memory. A queue can grow by gigabytes a second, and none may reach 512 MiB. */
export const MEMORY_CAP = { bytes: 320 * 2 ** 20, everyMs: 10 };
/** Looked at seldom, so that the watching does not take CPU from what is measured. */
export const LOOSE_CAP = { bytes: 2 ** 30, everyMs: 100 };

/** Bytes that a program under test may write to disk, where the system counts them. */
export const DISK_CAP = 2 ** 30;

/** Seconds that a silent writer is given. */
export const SILENCE_LIMIT = 5;
/** Seconds that a program which should end is given. */
export const JOB_LIMIT = 120;
/** Seconds left out after the first byte: the JIT warms up, and `auto` moves to zero-copy. */
export const WARM_UP = 0.2;
/** Seconds between a reader's reports: pv's shortest interval. */
export const TICK = 0.1;
