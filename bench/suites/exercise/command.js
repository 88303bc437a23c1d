// This file declares the `exercise` command. It imports no package, so that --help works in a fresh clone.
import { option } from "../../base/options.js";
import { KIND_NAMES } from "../../process/commands.js";

/** @param {string} text */
function runtimeName(text) {
  const kind = KIND_NAMES.find((name) => name === text);
  if (!kind) throw new Error("node, deno or bun");
  return kind;
}

export const exercise = {
  summary: "grade an exercise of the course: exercise N [FILE]",
  operands: { usage: "N [FILE]", least: 1, most: 2, missing: "an exercise's number" },
  statuses:
    "0 if the program is right on every runtime that it was graded on; 1 if it is not; 2 for bad input",
  options: {
    on: option(
      "RUNTIME",
      runtimeName,
      "grade on node, deno or bun (default: node, but all three for exercise 5)",
    ),
  },
};
