// Holds the program's one set of outputs. Importing this file changes nothing in the process.
import { createOutputs } from "./outputs.js";
import { bunPlatform } from "./platform/bun.js";
import { denoPlatform } from "./platform/deno.js";
import { nodePlatform } from "./platform/node.js";

/** @typedef {ReturnType<typeof createOutputs>} Outputs */

/**
 * A program may hold several copies of this package. Those of this major version share the outputs
 * under this key, so that their lines stay in order.
 */
const SHARED = Symbol.for("yes-ports-stdout@2 outputs");

function platform() {
  const { Deno: deno, Bun: bun } = Object(globalThis);
  if (deno) return denoPlatform(deno);
  return bun ? bunPlatform(bun) : nodePlatform();
}

/** @returns {Outputs | undefined} */
const existingOutputs = () => Reflect.get(globalThis, SHARED);

/** Returns the outputs. The first call makes them, which wraps the console and the two streams. */
export function installOutputs() {
  const outputs = existingOutputs() ?? createOutputs(platform());
  Reflect.defineProperty(globalThis, SHARED, { value: outputs });
  return outputs;
}

/** Writes all that stdout holds, and makes no outputs if the program has none. */
export const flushOutputs = () => existingOutputs()?.stdout.flush();
