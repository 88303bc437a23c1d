// Wraps Deno's two ways to print. Its process.stdout is a thin stream over Deno.stdout.writeSync, and
// its console has a printer of its own, which ignores errors.
import { addWritableLayer, defineMethod } from "./write-layer.js";

/** @import { DenoApi } from "../platform/deno.js" */
/** @import { Outlet } from "./outlet.js" */

/** This is the level of console.warn. Deno prints it, and the levels above it, to stderr. */
const FIRST_STDERR_LEVEL = 2;
/** These methods print nothing, and only talk to the inspector. */
const INSPECTOR_ONLY = ["profile", "profileEnd", "timeStamp"];

/**
 * Makes `writeSync` of Deno.stdout or Deno.stderr write all of its bytes, through the outlet.
 * @param {DenoApi["stdout"]} stdio
 * @param {Outlet} outlet
 */
export function wrapDenoWrite(stdio, outlet) {
  const nativeWriteSync = stdio.writeSync;
  // Touching `process` loads Deno's Node layer, so the stream is left alone until it has to change.
  const getStream = () => Object(process[outlet.name]);
  const isCalledByProgram = () => !getStream()._writableState?.writing;
  let hasLayer = false;

  function addLayerIfNeeded() {
    if (hasLayer || !(outlet.readerHasLeft() || outlet.turns.isYielding())) return;
    hasLayer = true;
    try {
      addWritableLayer(getStream(), outlet);
    } catch {
      // The program has frozen the stream, or removed it.
    }
  }

  /** @param {Uint8Array} bytes */
  function writeSync(bytes) {
    if (!(bytes instanceof Uint8Array)) return nativeWriteSync.call(stdio, bytes);
    try {
      const error = outlet.write(bytes, isCalledByProgram);
      if (error) throw error;
      return bytes.length;
    } finally {
      addLayerIfNeeded();
    }
  }
  defineMethod(stdio, "writeSync", writeSync);
}

/**
 * Gives the console the methods of a second console, which prints through the outlets.
 * @param {DenoApi} deno
 * @param {Outlet} stdout
 * @param {Outlet} stderr
 * @returns {boolean} False if the console was left as it is.
 */
export function wrapDenoConsole(deno, stdout, stderr) {
  // Only Deno's own private class formats values exactly as Deno does.
  /** @type {new (printer: (text: string, level: number) => void) => Console} */
  const DenoConsole = Reflect.get(deno, deno.internal).Console;
  const exact = new DenoConsole((text, level) => {
    const error = (level >= FIRST_STDERR_LEVEL ? stderr : stdout).log(text);
    // Deno's own console also throws once the program has closed the descriptor.
    if (error) throw error;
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
