/**
 * Returns the time in milliseconds, by a clock that a test's fake timers do not stop. `Date.now` is
 * the quickest to read, and is used unless it has already been replaced.
 * @type {() => number}
 */
export const now = /^function now\(\) \{\s*\[native code\]/.test(`${Date.now}`)
  ? Date.now
  : () => 1000 * process.uptime();
