// Bun's console is native: it delivers every byte, but ignores errors, and offers no way to get the
// text that it would print. So calls whose text is certain go through the library, and the rest stay
// with Bun.

/** How deep the console goes by default. Bun.inspect would go deeper. */
const DEFAULT_DEPTH = 2;
const SPECIFIER = /%./gs;
const LEFT_TO_BUN = [
  "assert",
  "count",
  "dir",
  "dirxml",
  "table",
  "timeEnd",
  "timeLog",
  "trace",
  "write",
];

/**
 * @param {string} template
 * @param {unknown[]} values
 * @returns {string | undefined} Only for %s with a string and %d with a small integer, one each.
 */
function fillIn(template, values) {
  const specifiers = template.match(SPECIFIER) ?? [];
  const fits = (/** @type {unknown} */ value, /** @type {number} */ i) =>
    typeof value === "string"
      ? specifiers[i] === "%s"
      : specifiers[i] === "%d" && typeof value === "number" && Object.is(value, value | 0);
  if (specifiers.length !== values.length || !values.every(fits)) return undefined;
  const queue = values.values();
  return template.replace(SPECIFIER, () => `${queue.next().value}`);
}

/**
 * @param {{ inspect(value: unknown, options: { depth: number }): string }} bun
 * @param {NodeJS.Process} process
 * @param {Console} console
 * @param {import("../register.js").Printers} print
 */
export function redirectBunConsole(bun, process, console, print) {
  const forced = !["", "0", "false", undefined].includes(process.env.FORCE_COLOR);
  const usualDepth = !process.execArgv.some((flag) => flag.startsWith("--console-depth"));
  let groups = 0;

  /** @param {unknown} value */
  function show(value) {
    if (typeof value === "string") return value;
    // With colours, or another depth, only Bun knows what it would print.
    if (forced || !usualDepth || value instanceof Error || value instanceof String)
      return undefined;
    if (typeof value === "number" && value !== 0) return `${value}`;
    return bun.inspect(value, { depth: DEFAULT_DEPTH });
  }

  /** @param {unknown[]} args @returns {string | undefined} */
  function format(args) {
    if (groups > 0) return undefined;
    let text = "";
    for (let i = 0; i < args.length; i++) {
      const value = args[i];
      const isTemplate = i < args.length - 1 && typeof value === "string" && value.includes("%");
      const shown = isTemplate ? fillIn(value, args.slice(i + 1)) : show(value);
      if (shown === undefined) return undefined;
      text += i > 0 ? ` ${shown}` : shown;
      if (isTemplate) break;
    }
    return text;
  }

  /** @param {string} name @param {(args: unknown[]) => boolean} handled */
  function intercept(name, handled) {
    const native = Reflect.get(console, name);
    Reflect.set(console, name, (/** @type {unknown[]} */ ...args) => {
      if (handled(args)) return undefined;
      print.flush();
      return Reflect.apply(native, console, args);
    });
  }

  /** @param {import("../register.js").Print} printer @returns {(args: unknown[]) => boolean} */
  const through = (printer) => (args) => {
    const text = format(args);
    if (text !== undefined) printer(`${text}\n`);
    return text !== undefined;
  };
  const never = () => false;

  const toStdout = print.onTerminal.stdout ? never : through(print.stdout);
  const toStderr = forced || print.onTerminal.stderr ? never : through(print.stderr);
  for (const name of ["log", "info", "debug"]) intercept(name, toStdout);
  for (const name of ["warn", "error"]) intercept(name, toStderr);
  for (const name of LEFT_TO_BUN) intercept(name, never);
  for (const [name, step] of Object.entries({ group: 1, groupCollapsed: 1, groupEnd: -1 })) {
    intercept(name, () => {
      groups = Math.max(groups + step, 0);
      return false;
    });
  }
}
