// The entry of yes-ports/stdin. cjs/stdin.d.cts describes what it exports. Importing this file changes
// nothing in the process.
import { flushOutputs } from "./instance.js";
import { checkOrigin } from "./stdin/arguments.js";
import { openFileSource } from "./stdin/file-source.js";
import { createInput } from "./stdin/input.js";
import { stdin } from "./stdin/shared-stdin.js";
import { openStreamSource } from "./stdin/stream-source.js";

export { stdin };

/** @param {unknown[]} args @returns {import("./stdin.d.ts").Input} */
export function openInput(...args) {
  const origin = checkOrigin(args);
  if (origin === "-") return stdin;
  const source = typeof origin === "string" ? openFileSource(origin) : openStreamSource(origin);
  return createInput(source, flushOutputs);
}
