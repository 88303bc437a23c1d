// The entry of yes-ports/register. The runtime keeps its own console and streams. Only their last
// step, which hands bytes to the descriptor, goes through the library, and it is not batched.
import { stderr, stdout } from "./index.js";
import { wrapBunConsole } from "./register/bun-console.js";
import { wrapBunStreams } from "./register/bun-stream.js";
import { wrapDenoConsole, wrapDenoWrite } from "./register/deno.js";
import { wrapNodeStream } from "./register/node-stream.js";
import { createOutlet } from "./register/outlet.js";

/** Marks the program as wrapped, so that a second copy of the package does not wrap it again. */
const REGISTERED = Symbol.for("yes-ports/register@1");

/**
 * Runs one step of the wrapping. If a private API is missing or frozen, that part stays unwrapped.
 * @param {() => void} wrap
 */
function tryTo(wrap) {
  try {
    wrap();
  } catch {
    // Importing must never throw.
  }
}

function register() {
  const { Deno: deno, Bun: bun } = Object(globalThis);
  // A worker is left alone, because its parent may be capturing its output. On Node, a worker's
  // streams are left alone because they have no descriptor.
  if (deno ? "DedicatedWorkerGlobalScope" in globalThis : bun?.isMainThread === false) return;
  const out = createOutlet("stdout", stdout);
  const err = createOutlet("stderr", stderr);
  if (deno) {
    for (const outlet of [out, err]) tryTo(() => wrapDenoWrite(deno[outlet.name], outlet));
    tryTo(() => wrapDenoConsole(deno, out, err));
  } else if (bun) {
    tryTo(() => wrapBunStreams(bun, [out, err]));
    tryTo(() => wrapBunConsole(bun, out, err));
  } else {
    for (const outlet of [out, err]) tryTo(() => wrapNodeStream(outlet));
  }
}

if (!(REGISTERED in globalThis)) {
  Reflect.defineProperty(globalThis, REGISTERED, { value: true });
  tryTo(register);
}
