// Names as a sentence or a chart gives them.

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items @returns {string} Such as "Node, Deno and Bun", without repeats. */
export const listed = (items) => LIST.format(new Set(items));

/** @param {string} runtime A name that the user chose with --runtime is left as it is. */
export const properName = (runtime) =>
  runtime.replace(/^(node|deno|bun)$/, (name) => name.charAt(0).toUpperCase() + name.slice(1));

/** @param {{ case: { runtime: string } }[]} entries */
export const runtimesOf = (entries) =>
  listed(entries.map((entry) => properName(entry.case.runtime)));
