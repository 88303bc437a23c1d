// Wraps Deno's two ways to print. Its process.stdout is a thin stream over Deno.stdout.writeSync, and
// its console has a printer of its own, which ignores errors.
import { isClosed } from "../write-all.js";
import { addLayer, adopt, defineMethod, writeOfWritable } from "./write-layer.js";

/** @import { DenoApi } from "../platform/deno.js" */
/** @import { Outlet } from "../outlet.js" */
/** @import { Callback } from "./write-layer.js" */

/** @type {DenoApi} */
const deno = Object(globalThis).Deno;
/** This is the level of console.warn. Deno prints it, and the levels above it, to stderr. */
const FIRST_STDERR_LEVEL = 2;
/** These methods print nothing, and only talk to the inspector. */
const INSPECTOR_ONLY = ["profile", "profileEnd", "timeStamp"];

/**
 * Makes `writeSync` of Deno.stdout or Deno.stderr write all of its bytes, through the outlet.
 * @param {Outlet} outlet
 */
function wrapDenoWrite(outlet) {
  const stdio = deno[outlet.name];
  const nativeWriteSync = stdio.writeSync;
  // A program that has frozen the console cannot load the Node layer, and so has no such stream.
  const stream = Object(Object.isExtensible(console) && process[outlet.name]);
  const isCalledByProgram = () => !stream._writableState?.writing;
  /** @type {unknown} The last error that the outlet has left to the caller to report. */
  let error;

  /** @param {Uint8Array} bytes */
  function writeSync(bytes) {
    if (!(bytes instanceof Uint8Array)) return nativeWriteSync.call(stdio, bytes);
    error = outlet.write(bytes, isCalledByProgram);
    if (error) throw error;
    return bytes.length;
  }
  defineMethod(stdio, "writeSync", writeSync);
  if (!adopt(stream, outlet)) return;
  addLayer(stream, outlet, writeOfWritable(stream, outlet));
  // Deno's stream throws most errors, where a listener or `pipeline` would never hear of them.
  const { _write } = stream;
  stream._write = (/** @type {[unknown, unknown, Callback]} */ ...args) => {
    try {
      _write.apply(stream, args);
    } catch (thrown) {
      if (thrown !== error || isClosed(error)) throw thrown;
      args[2](error);
    }
  };
}

/** @param {Outlet[]} outlets */
export const wrapDenoWrites = (...outlets) => outlets.forEach(wrapDenoWrite);

/**
 * Gives the console the methods of a second console, which prints through the outlets.
 * @param {Outlet} stdout
 * @param {Outlet} stderr
 * @returns {boolean} False if the console was left as it is.
 */
export function wrapDenoConsole(stdout, stderr) {
  // Only Deno's own private class formats values exactly as Deno does.
  /** @type {new (printer: (text: string, level: number) => void) => Console} */
  const DenoConsole = Reflect.get(deno, deno.internal).Console;
  const exact = new DenoConsole((text, level) => {
    const error = (level >= FIRST_STDERR_LEVEL ? stderr : stdout).log(text);
    // Deno's own console also throws once the program has closed the descriptor.
    if (isClosed(error)) throw error;
  });
  const methods = Object.entries(exact).filter(
    ([name, method]) => typeof method === "function" && !INSPECTOR_ONLY.includes(name),
  );
  /**
   * Returns true if the console still has Deno's own method. Older versions show its source.
   * @param {[string, unknown]} entry
   */
  const isUnpatched = ([name, method]) =>
    [`${method}`, "[native code]"].some((text) => `${Reflect.get(console, name)}`.includes(text));
  // A patch may call Deno's method, and the methods share their indentation. So either all of them
  // are replaced, or none is.
  return (
    methods.every(isUnpatched) &&
    methods.every(([name, method]) => Reflect.set(console, name, method))
  );
}
