// On Deno, process.stdout is a thin stream over Deno.stdout.writeSync, and the console has a
// printer of its own that ignores errors.

/** console.warn's level. From here up, Deno prints to stderr. */
const FIRST_STDERR_LEVEL = 2;

/**
 * @param {import("../index.js").DenoApi & { internal: symbol }} deno
 * @param {Console} console
 * @param {import("../register.js").Printers} print
 */
export function redirectDeno(deno, console, print) {
  for (const name of /** @type {const} */ (["stdout", "stderr"])) {
    deno[name].writeSync = (bytes) => {
      print[name](bytes);
      return bytes.length;
    };
  }

  // Only Deno's own class formats as Deno does.
  /** @type {new (printer: (text: string, level: number) => void) => Console} */
  const DenoConsole = Reflect.get(deno, deno.internal).Console;
  const exact = new DenoConsole((text, level) =>
    (level >= FIRST_STDERR_LEVEL ? print.stderr : print.stdout)(text),
  );
  for (const [name, method] of Object.entries(exact)) {
    if (typeof method === "function") Reflect.set(console, name, method);
  }
}
