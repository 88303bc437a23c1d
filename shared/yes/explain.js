// This file puts the engines' decisions into words, for --explain and for error messages.
import { FAST_READER } from "../repeat/fast-reader.js";
import { describe } from "../sys/errno.js";

/** @typedef {import("../repeat/job.js").Destination} Destination */

/** @type {Record<import("../repeat/block.js").Rule, string>} */
const RULES = {
  pipe: "small, so that writer and reader overlap",
  "one-core": "a whole pipe, as writer and reader share one core",
  socket: "fits a default socket buffer",
  file: "few calls, and still inside the CPU's cache",
  terminal: "one terminal buffer, so that Ctrl-C shows at once",
  slot: "just inside the widest pipe slot",
  threaded: "large, to spread the cost of a thread hand-off",
  line: "one whole line",
};

/** @param {import("../repeat/job.js").Reason} reason @param {Destination} destination */
export function describeReason(reason, destination) {
  const fast = `${FAST_READER.bytes / 2 ** 20} MiB within ${FAST_READER.milliseconds} ms`;
  switch (reason.kind) {
    case "asked":
      return "as asked";
    case "awaiting-fast-reader":
      return `this is the normal start; zero-copy takes over once the reader takes ${fast}`;
    case "fast-reader":
      return `the reader took ${fast}`;
    case "no-zero-copy":
      return `no zero-copy: ${describe(reason.error)}`;
    case "unsupported-destination":
      return `stdout is a ${destination}, and zero-copy needs a pipe or a socket`;
  }
}

/** @param {import("../repeat/job.js").Decision} decision @param {Destination} destination */
function describeDecision(decision, destination) {
  switch (decision.kind) {
    case "engine":
      return `engine: ${decision.engine} (${decision.via}): ${describeReason(decision.reason, destination)}`;
    case "block":
      return `block: ${decision.bytes} bytes: ${RULES[decision.rule]}`;
    case "source":
      return `source: ${decision.bytes} bytes a call, in ${decision.wide ? "wide" : "4 KiB"} slots`;
  }
}

/**
 * Prints each decision, except a block size that it has just printed.
 * @param {Destination} destination
 * @param {(text: string) => void} print
 * @returns {(decision: import("../repeat/job.js").Decision) => void}
 */
export function explainer(destination, print) {
  /** @type {number | undefined} */
  let lastBlock;
  return (decision) => {
    const block = decision.kind === "block" ? decision.bytes : undefined;
    if (block === undefined || block !== lastBlock) print(describeDecision(decision, destination));
    lastBlock = block;
  };
}
