// The entry of yes-ports/stdin. cjs/stdin.d.cts describes what it exports.
import { stdout } from "./index.js";
import { checkPath } from "./stdin/arguments.js";
import { openFileSource } from "./stdin/file-source.js";
import { createInput } from "./stdin/input.js";
import { openStdinSource } from "./stdin/stdin-source.js";

/** @import { Input } from "./stdin.d.ts" */

/**
 * A program may load several copies of this package. Those of one major version all use the object
 * under this key, so that one copy never hides the input that it has read ahead from another.
 */
const SHARED = Symbol.for("yes-ports/stdin@2");

const flush = () => stdout.flush();

/** @type {Input} */
export const stdin = Reflect.get(globalThis, SHARED) ?? createInput(openStdinSource(), flush);
Reflect.defineProperty(globalThis, SHARED, { value: stdin });

/** @param {unknown[]} args @returns {Input} */
export function openInput(...args) {
  const path = checkPath(args);
  return path === "-" ? stdin : createInput(openFileSource(path), flush);
}
