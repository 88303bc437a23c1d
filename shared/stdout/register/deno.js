// On Deno, process.stdout is a thin stream over Deno.stdout.writeSync, and the console has a
// printer of its own that ignores errors.
import { addWriteLayer } from "./process-streams.js";

/** @import { DenoApi } from "../index.js" */
/** @import { Outlet } from "./outlet.js" */

/** console.warn's level. From here up, Deno prints to stderr. */
const FIRST_STDERR_LEVEL = 2;
const INSPECTOR_ONLY = ["profile", "profileEnd", "timeStamp"];

/** @param {DenoApi["stdout"]} stdio @param {Outlet} outlet */
export function wrapDenoWrite(stdio, outlet) {
  const native = stdio.writeSync;
  // Asked only after a failure: touching `process` loads Deno's Node layer.
  const streamOf = () => Object(process[outlet.name]);
  const isCalledDirectly = () => !streamOf()._writableState?.writing;
  let layered = false;

  /** @param {Uint8Array} bytes */
  function writeSync(bytes) {
    if (!(bytes instanceof Uint8Array)) return native.call(stdio, bytes);
    let error;
    try {
      error = outlet.write(bytes, isCalledDirectly);
    } finally {
      if (!layered && outlet.readerLeft()) layered = Boolean(addWriteLayer(streamOf(), outlet));
    }
    if (error) throw error;
    return bytes.length;
  }
  Object.defineProperty(stdio, "writeSync", {
    value: writeSync,
    writable: true,
    configurable: true,
  });
}

/** @param {DenoApi & { internal: symbol }} deno @param {Outlet} stdout @param {Outlet} stderr */
export function wrapDenoConsole(deno, stdout, stderr) {
  // Only Deno's own class formats as Deno does.
  /** @type {new (printer: (text: string, level: number) => void) => Console} */
  const DenoConsole = Reflect.get(deno, deno.internal).Console;
  const exact = new DenoConsole((text, level) =>
    (level >= FIRST_STDERR_LEVEL ? stderr : stdout).log(text),
  );
  const methods = Object.entries(exact).filter(
    ([name, method]) => typeof method === "function" && !INSPECTOR_ONLY.includes(name),
  );
  // A program's own method may call Deno's, and those share their indentation: so all, or none.
  /** @param {[string, unknown]} entry Older versions show the source of their own methods. */
  const isDenos = ([name, method]) =>
    [`${method}`, "[native code]"].some((text) => `${Reflect.get(console, name)}`.includes(text));
  if (!methods.every(isDenos)) return;
  for (const [name, method] of methods) Reflect.set(console, name, method);
}
