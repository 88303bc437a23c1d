// The `stdin` that the package exports. It passes each call to the program's one input over
// descriptor 0, which the first call makes.
import { flushOutputs, installOutputs } from "../instance.js";
import { createInput, finishInput } from "./input.js";
import { openStdinSource } from "./stdin-source.js";

/** @import { Calls } from "./input.js" */

/**
 * A program may load several copies of this package. Those of one major version all use the object
 * under this key, so that one copy never hides the input that it has read ahead from another.
 */
const SHARED = Symbol.for("yes-ports/stdin@3");

/** A program that reads stdin is a filter, so its output must be whole however it prints. */
function beforeRead() {
  installOutputs();
  flushOutputs();
}

/** @type {(Calls & { isTerminal: boolean }) | undefined} */
let input;

/** @returns {NonNullable<typeof input>} */
function findOrCreate() {
  const value = Reflect.get(globalThis, SHARED) ?? createInput(openStdinSource(), beforeRead);
  Reflect.defineProperty(globalThis, SHARED, { value });
  return value;
}

const shared = () => (input ??= findOrCreate());

export const stdin = finishInput(
  {
    lines: (...args) => shared().lines(...args),
    byteLines: (...args) => shared().byteLines(...args),
    chunks: (...args) => shared().chunks(...args),
    line: (...args) => shared().line(...args),
    text: (...args) => shared().text(...args),
    bytes: (...args) => shared().bytes(...args),
    close: (...args) => shared().close(...args),
    promises: {
      line: (...args) => shared().promises.line(...args),
      text: (...args) => shared().promises.text(...args),
      bytes: (...args) => shared().promises.bytes(...args),
    },
  },
  () => shared().isTerminal,
);
