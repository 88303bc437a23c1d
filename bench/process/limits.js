// The bounds on a program under test.

/**
 * This cap is for programs that are expected to eat memory. A queue can grow by gigabytes a second,
 * so the cap is low enough, and is checked often enough, to stop such a program short of 512 MiB.
 */
export const MEMORY_CAP = { bytes: 320 * 2 ** 20, everyMs: 10 };
/**
 * This cap is for programs that are timed. It is checked seldom, so that the checking does not take
 * CPU from what is measured. `race` and `check` run a user's own programs, and set higher caps.
 */
export const LOOSE_CAP = { bytes: 2 ** 30, everyMs: 100 };

/** Bytes that a program under test may write to disk, where the system counts them. */
export const DISK_CAP = 2 ** 30;

/** Seconds that a silent writer is given. */
export const SILENCE_LIMIT = 5;
/** Seconds that a program which should end is given. */
export const JOB_LIMIT = 120;
/** These seconds after the first byte are not measured, because the JIT warms up and `auto` moves to zero-copy. */
export const WARM_UP = 0.2;
/** The seconds between a reader's reports. This is pv's shortest interval. */
export const TICK = 0.1;
