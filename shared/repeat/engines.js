/**
 * @typedef {object} Engine
 * @property {string} summary For --help.
 * @property {"never" | "optional" | "required"} ffi
 * @property {import("./job.js").Destination[]} [destinations] The only ones that it can write to.
 * @property {() => Promise<{ run: (job: import("./job.js").Job) => Promise<never> }>} load
 */

/** An engine cannot start. Its `cause` says why, unless the destination is the reason. */
export class EngineUnavailable extends Error {}

const TABLE = /** @satisfies {Record<string, Engine>} */ ({
  auto: {
    summary: "zero-copy for a fast pipe, else sync (default)",
    ffi: "optional",
    load: () => import("./engines/auto.js"),
  },
  "zero-copy": {
    summary: "tee(2) into a pipe; needs Linux and FFI",
    ffi: "required",
    destinations: ["pipe", "unknown"],
    load: () => import("./engines/zero-copy/engine.js"),
  },
  native: {
    summary: "Node Readable, Deno.stdout.write or Bun.write",
    ffi: "never",
    load: () => import("./engines/native.js"),
  },
  sync: {
    summary: "blocking writes",
    ffi: "never",
    load: () => import("./engines/sync.js"),
  },
});

/** @typedef {keyof typeof TABLE} EngineName */

/** @type {Record<EngineName, Engine>} */
export const ENGINES = TABLE;
export const ENGINE_NAMES = /** @type {EngineName[]} */ (Object.keys(ENGINES));

/** @param {EngineName} name @param {import("./job.js").Destination} destination */
export const supports = (name, destination) =>
  ENGINES[name].destinations?.includes(destination) ?? true;

/**
 * Repeats the line until a write fails.
 * @param {EngineName} name
 * @param {import("./job.js").Job} job
 * @returns {Promise<never>}
 */
export async function runEngine(name, job) {
  if (supports(name, job.stdout.destination)) return (await ENGINES[name].load()).run(job);
  // A dead output should be reported as one, whatever the engine.
  job.stdout.write(new Uint8Array(0));
  throw new EngineUnavailable();
}
