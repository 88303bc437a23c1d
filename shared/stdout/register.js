// The entry of yes-ports/register. The runtime keeps its own console and streams: only the step
// that hands their bytes to the descriptor goes through the library, unbatched.
import { stderr, stdout } from "./index.js";
import { wrapBunConsole } from "./register/bun-console.js";
import { wrapDenoConsole, wrapDenoWrite } from "./register/deno.js";
import { createOutlet } from "./register/outlet.js";
import { wrapBunStream, wrapNodeStream } from "./register/process-streams.js";

/** @import { Outlet } from "./register/outlet.js" */

const REGISTERED = Symbol.for("yes-ports/register@1");

/** @param {() => void} wrap Where something that it needs is missing or frozen, that part stays native. */
function tryTo(wrap) {
  try {
    wrap();
  } catch {
    // Importing must never throw.
  }
}

function register() {
  const { Deno: deno, Bun: bun, WorkerGlobalScope } = Object(globalThis);
  // A worker's output may be its parent's to capture. Node's has no descriptor, and is left alone for that.
  if (deno ? WorkerGlobalScope : bun?.isMainThread === false) return;
  const outlets = [createOutlet("stdout", stdout), createOutlet("stderr", stderr)];
  for (const outlet of outlets) {
    if (deno) tryTo(() => wrapDenoWrite(deno[outlet.name], outlet));
    else tryTo(() => (bun ? wrapBunStream : wrapNodeStream)(outlet));
  }
  const [out, err] = /** @type {[Outlet, Outlet]} */ (outlets);
  if (deno) tryTo(() => wrapDenoConsole(deno, out, err));
  if (bun) tryTo(() => wrapBunConsole(bun, out, err));
}

if (!(REGISTERED in globalThis)) {
  Reflect.defineProperty(globalThis, REGISTERED, { value: true });
  tryTo(register);
}
