// Loads the runtime's own modules. They are loaded on first use, and never imported. Importing
// node:process would make stdin non-blocking, and the others would add milliseconds to every start.

/**
 * Throws a harmless RangeError if the stack is nearly full. An overflow while one of the runtime's
 * modules is loading makes Deno abort, and breaks the module for good on Bun.
 */
function needStack() {
  /** These arguments take 128 KiB of the stack. */
  const ARGUMENTS = 16_384;
  Math.max.apply(undefined, new Array(ARGUMENTS));
}

/** Node survives such an overflow. It loads node:fs during the import, which must never throw. */
const isFragile = "Deno" in globalThis || "Bun" in globalThis;

/** @type {Map<string, object | undefined>} */
const loaded = new Map();

export const builtIn = /** @type {typeof process.getBuiltinModule} */ (
  (/** @type {string} */ name) => {
    if (!loaded.has(name)) {
      if (isFragile) needStack();
      loaded.set(name, process.getBuiltinModule(name));
    }
    return loaded.get(name);
  }
);

export const fs = () => builtIn("node:fs");
export const tty = () => builtIn("node:tty");
export const timers = () => builtIn("node:timers/promises");
export const threads = () => builtIn("node:worker_threads");

/**
 * A plain stat of a pipe leaves a value behind that makes Node 20's next `require` stop following
 * symbolic links, which breaks packages that pnpm has installed.
 * @param {number | string} file A descriptor or a path.
 */
export const statOf = (file) =>
  typeof file === "number"
    ? fs().fstatSync(file, { bigint: true })
    : fs().statSync(file, { bigint: true });

/**
 * Returns one of the private bindings of Node, or of Deno's Node layer.
 * @param {string} name
 */
export function binding(name) {
  if (isFragile) needStack();
  const { noDeprecation } = process;
  // Under --pending-deprecation, process.binding would print a warning.
  Reflect.set(process, "noDeprecation", true);
  try {
    return Object(process).binding(name);
  } finally {
    Reflect.set(process, "noDeprecation", noDeprecation);
  }
}
