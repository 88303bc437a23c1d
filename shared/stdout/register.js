// The entry of yes-ports/register: sends console and process.stdout through the library, unbatched.
import { stderr, stdout } from "./index.js";
import { redirectBunConsole } from "./register/bun-console.js";
import { redirectDeno } from "./register/deno.js";
import { replaceProcessStreams } from "./register/process-streams.js";
import { UNBATCHED } from "./streams.js";

const REGISTERED = Symbol.for("yes-ports/register@1");

/** @typedef {(data: string | Uint8Array) => void} Print */
/** @typedef {{ stdout: Print, stderr: Print, flush: () => void,
 *   onTerminal: { stdout: boolean, stderr: boolean } }} Printers */

/** @param {Printers} print */
function redirectNodeConsole({ onTerminal }) {
  for (const name of /** @type {const} */ (["stdout", "stderr"])) {
    // By default the console swallows write errors, and would go on for ever into a full disk.
    if (!onTerminal[name])
      Object.assign(console, { [`_${name}`]: process[name], _ignoreErrors: false });
  }
}

if (!(REGISTERED in globalThis)) {
  Object.defineProperty(globalThis, REGISTERED, { value: true });
  const [out, err] = [stdout, stderr].map((output) => Reflect.get(output, UNBATCHED));
  /** @type {Printers} */
  const print = {
    stdout: out.print,
    stderr: err.print,
    flush: stdout.flush,
    onTerminal: { stdout: out.isTerminal(), stderr: err.isTerminal() },
  };
  const { Deno: deno, Bun: bun } = Object(globalThis);
  if (deno) {
    redirectDeno(deno, console, print);
  } else {
    replaceProcessStreams(process, print);
    if (bun) redirectBunConsole(bun, process, console, print);
    else redirectNodeConsole(print);
    // For `import { stdout } from "node:process"`, which is bound before this file runs.
    process.getBuiltinModule("node:module").syncBuiltinESMExports();
  }
}
