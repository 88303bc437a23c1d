/** What an experiment can find. Results files hold these, so none may be renamed. */
export const VERDICTS = /** @type {const} */ ([
  "blocks",
  "waits",
  "queues",
  "spins",
  "exits",
  "never fills",
  "crashes",
  "never notices",
  "ends first",
  "dies quietly",
  "exits with a message",
  "runs out of memory first",
  "hangs",
  "never ends",
  "loses",
  "all delivered",
]);

/** @typedef {(typeof VERDICTS)[number]} Verdict */
