// How a module is named in NODE_OPTIONS or BUN_OPTIONS, both in a run and in the line that repeats it.

/**
 * Deno ignores `--require=FILE`, and Bun ignores a file in quotes unless its flag is inside them too.
 * @param {string} flag
 * @param {string} path
 * @param {(word: string) => string} quote
 */
export const optionFor = (flag, path, quote) =>
  flag === "--preload" ? quote(`${flag}=${path}`) : `${flag} ${quote(path)}`;
