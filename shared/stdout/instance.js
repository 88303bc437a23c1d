// Makes the program's one set of outputs, for the runtime that it is running on.
import { createOutputs } from "./outputs.js";
import { bunPlatform } from "./platform/bun.js";
import { denoPlatform } from "./platform/deno.js";
import { nodePlatform } from "./platform/node.js";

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

/** @type {ReturnType<typeof createOutputs>} */
export const outputs = Reflect.get(globalThis, SHARED) ?? createOutputs(platform());
Reflect.defineProperty(globalThis, SHARED, { value: outputs });
