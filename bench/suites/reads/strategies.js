// Defines the strategies for reading many files. Every runtime loads this module, and so does the
// planner, which needs their names.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";

/** This many reads at once keep a thread pool and a disk busy, yet stay far below any open-file limit. */
const POOL = 16;

/**
 * @typedef {(bytes: Uint8Array, i: number) => void} Use
 * @typedef {(paths: string[], use: Use) => void | Promise<unknown>} Run
 */

/** @type {Run} */
function loop(paths, use) {
  for (const [i, path] of paths.entries()) use(readFileSync(path), i);
}

/** @param {(path: string) => Uint8Array | Promise<Uint8Array>} read @returns {Run} */
const chain = (read) => (paths, use) =>
  paths.reduce(
    (before, path, i) => before.then(() => read(path)).then((bytes) => use(bytes, i)),
    Promise.resolve(),
  );

/** @param {(path: string) => Promise<Uint8Array>} read @returns {Run} */
const all = (read) => (paths, use) =>
  Promise.all(paths.map((path, i) => read(path).then((bytes) => use(bytes, i))));

/** @type {Run} */
function pool(paths, use) {
  const queue = paths.entries();
  async function lane() {
    for (const [i, path] of queue) use(await readFile(path), i);
  }
  return Promise.all(Array.from({ length: POOL }, lane));
}

/**
 * Strategies A to G are those of the 2017 article. One with `spread` shares the reads among a process for each core.
 * @type {Record<string, { title: string, run: Run, blocking: boolean, spread?: boolean, kind?: string }>}
 */
export const STRATEGIES = {
  A: { title: "readFileSync loop", blocking: true, run: loop },
  B: { title: "readFileSync chain", blocking: true, run: chain(readFileSync) },
  C: { title: "readFile chain", blocking: false, run: chain(readFile) },
  D: { title: "readFileSync all", blocking: true, run: all(async (path) => readFileSync(path)) },
  E: { title: "readFile all", blocking: false, run: all(readFile) },
  F: { title: "readFileSync on every core", blocking: true, spread: true, run: loop },
  G: { title: "readFile on every core", blocking: false, spread: true, run: all(readFile) },
  H: { title: `readFile pool of ${POOL}`, blocking: false, run: pool },
  I: {
    title: "Deno.readFile all",
    blocking: false,
    kind: "deno",
    run: all((path) => Deno.readFile(path)),
  },
  J: {
    title: "Bun.file all",
    blocking: false,
    kind: "bun",
    run: all((path) => Bun.file(path).bytes()),
  },
};
