// The entry of yes-ports/stdin. cjs/stdin.d.cts describes what it exports.
import { stdout } from "./index.js";
import { createInput } from "./stdin/input.js";
import { openSource } from "./stdin/sources.js";

/**
 * A program may load several copies of this package. They all use the object under this key, so
 * that one copy never hides the input that it has read ahead from another.
 */
const SHARED = Symbol.for("yes-ports/stdin@1");

/** @type {import("./stdin.d.ts").Input} */
export const stdin =
  Reflect.get(globalThis, SHARED) ?? createInput(openSource(), () => stdout.flush());
Reflect.defineProperty(globalThis, SHARED, { value: stdin });
