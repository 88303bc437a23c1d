// Holds the program's one set of outputs. Importing this file changes nothing in the process.
import { createOutputs } from "./outputs.js";
import { denoPlatform } from "./platform/deno.js";
import { nodePlatform } from "./platform/node.js";
import { wrapBunConsole } from "./register/bun-console.js";
import { wrapBunStreams } from "./register/bun-stream.js";
import { wrapDenoConsole, wrapDenoWrites } from "./register/deno.js";
import { wrapNodeStreams } from "./register/node-stream.js";

/**
 * A program may hold several copies of this package. Those of this major version share the outputs
 * under this key, so that their lines stay in order.
 */
const SHARED = Symbol.for("yes-ports-stdout@3 outputs");

function createForRuntime() {
  const { Deno: deno, Bun: bun } = Object(globalThis);
  if (!deno && !bun) return createOutputs(nodePlatform(), [wrapNodeStreams]);
  const platform = deno ? denoPlatform(deno) : nodePlatform(bun);
  const wraps = deno ? [wrapDenoWrites, wrapDenoConsole] : [wrapBunStreams, wrapBunConsole];
  // A worker is left alone, because its parent may be capturing its output.
  return createOutputs(platform, platform.isMainThread() ? wraps : []);
}

/** @returns {ReturnType<typeof createOutputs> | undefined} */
const existingOutputs = () => Reflect.get(globalThis, SHARED);

/** Returns the outputs. The first call makes them, which wraps the console and the two streams. */
export function installOutputs() {
  const outputs = existingOutputs() ?? createForRuntime();
  Reflect.defineProperty(globalThis, SHARED, { value: outputs });
  return outputs;
}

/** Writes all that stdout holds, and makes no outputs if the program has none. */
export const flushOutputs = () => existingOutputs()?.stdout.flush();
