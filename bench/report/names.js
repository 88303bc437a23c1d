// Names as a sentence or a chart gives them.

/** @import { Results } from "../results/schema.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items @returns {string} Such as "Node, Deno and Bun", without repeats. */
export const listed = (items) => LIST.format(new Set(items));

/** @param {string} runtime A name that the user chose with --runtime is left as it is. */
export const properName = (runtime) =>
  runtime.replace(/^(node|deno|bun)$/, (name) => name.charAt(0).toUpperCase() + name.slice(1));

/** @param {{ case: { runtime: string } }[]} entries */
export const runtimesOf = (entries) =>
  listed(entries.map((entry) => properName(entry.case.runtime)));

/** @param {Results["software"][number]} saved A version such as "(node 26.1.0)" says what it is. */
function recognise({ name, version }) {
  const [, kind = name, number = version] = /^\((node|deno|bun|GNU) (\S+)\)$/.exec(version) ?? [];
  // The user's name may hold the version already, as in "uutils 0.12.0".
  const own = kind.endsWith(` ${number}`) ? kind.slice(0, -number.length - 1) : properName(kind);
  return { name: kind === "GNU" ? "GNU yes" : own, version: number };
}

/**
 * Names a program for what it is. The user's name for it is kept only if the run has the same
 * version twice. `hasNamesake` is true if it takes the version to tell it from another program.
 * @param {Results} run
 * @param {string} id Its name in the run.
 */
export function programOf({ software }, id) {
  const own = recognise(software.find(({ name }) => name === id) ?? { name: id, version: "" });
  const namesakes = software.map(recognise).filter(({ name }) => name === own.name);
  const hasTwin = namesakes.filter(({ version }) => version === own.version).length > 1;
  const name = hasTwin ? properName(id) : own.name;
  return { name, version: own.version, hasNamesake: !hasTwin && namesakes.length > 1 };
}
