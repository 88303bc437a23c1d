// The entry of yes-ports/stdin. cjs/stdin.d.cts describes what it exports.
import { stdout } from "./index.js";
import { createInput } from "./stdin/input.js";
import { openSource } from "./stdin/sources.js";

/**
 * A program may load several copies of this package. They all use the object under this key, so
 * that one copy never hides the input that it has read ahead from another.
 */
const SHARED = Symbol.for("yes-ports/stdin@1");

/**
 * `flush` would also end stdout's burst, and the next few lines would each cost a system call.
 * index.js shares `writeHeld`, which does not, unless an older copy of the package was loaded first.
 * @type {() => void}
 */
const writeHeldOutput =
  Reflect.get(globalThis, Symbol.for("yes-ports/stdout@2")).writeHeld ?? stdout.flush;

/** @type {import("./stdin.d.ts").Input} */
export const stdin = Reflect.get(globalThis, SHARED) ?? createInput(openSource(), writeHeldOutput);
Reflect.defineProperty(globalThis, SHARED, { value: stdin });
