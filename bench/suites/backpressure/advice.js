// For --script: what a verdict means, and the lesson that shows the cure.

/** @type {Record<string, string>} */
const WAITING = {
  node: "lessons/04-semi-async.js",
  deno: "lessons/07-deno-write.ts",
  bun: "lessons/04-semi-async.js or lessons/11-bun-file-sink.ts",
};
const GUIDE = "docs/backpressure.md has the code";

/**
 * @param {string} experiment
 * @param {Omit<import("./suite.js").Case["samples"][number], "round">} finding
 * @param {string} kind Of runtime.
 * @returns {string | undefined} Nothing if all is well.
 */
export function adviceFor(experiment, { verdict, detail, code }, kind) {
  const waiting = WAITING[kind];
  switch (verdict) {
    case "queues":
      return `When the reader stalls, it keeps writing and the output piles up in memory (${detail}). Wait until each write has been accepted: see ${waiting}.`;
    case "runs out of memory first":
      return `It reached the memory cap before the test could end. If the output is what piles up, see ${waiting}.`;
    case "spins":
      return "When the reader stalls, it burns a core instead of sleeping. Make a blocking write (lessons/12-blocking-write.js), or wait for the stream (lessons/04-semi-async.js).";
    case "loses":
      return `It exits before its output has been delivered, and ${detail} never arrive. Set process.exitCode instead of calling exit, and wait for every write: see ${waiting}. To exit at once, use lessons/12-blocking-write.js.`;
    case "never notices":
      return `When the reader leaves, as \`head\` does, it goes on running. Let write errors through and stop on EPIPE: lessons/06-readable-cached.js notices, and ${GUIDE}.`;
    case "hangs":
      return "It stops writing but does not exit, though the reader is waiting. Look for a timer left running, or a wait for 'drain' after a write that returned true: see lessons/04-semi-async.js.";
    case "crashes":
      if (experiment === "leave" && code === "EPIPE") {
        return `When the reader leaves, as \`head\` does, it crashes (${detail}). Catch EPIPE around the loop of ${waiting}, and exit quietly: ${GUIDE}.`;
      }
      return code === "EAGAIN"
        ? `It crashes on a full pipe (${detail}): a blocking write met a descriptor that process.stdout had made non-blocking. Use only one of the two, as lessons/12-blocking-write.js does.`
        : `It fails here for a reason of its own: ${detail}`;
    default:
      return undefined;
  }
}
