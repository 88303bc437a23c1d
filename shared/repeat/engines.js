// An engine is a way to get the repeated line to stdout. This file lists the engines and chooses
// among them. Only the code for plain writes is loaded at start-up.
import { explainSync, writeForever, writeUntilFast } from "./engines/sync.js";

/** @typedef {import("./job.js").Job} Job */
/** @typedef {import("./job.js").Reason} Reason */
/**
 * @typedef {{ error: unknown, started: boolean }} Stop The reason why zero-copy did not start, or
 *   why it stopped.
 */

/**
 * @typedef {object} Engine
 * @property {string} summary The engine's line in --help.
 * @property {"never" | "optional" | "required"} ffi
 * @property {import("./job.js").Destination[]} [destinations] If given, the engine can write only
 *   to these.
 * @property {(job: Job) => Promise<never>} run
 */

/**
 * This error means that an engine cannot start. Its `cause` says why, unless the destination is the
 * reason.
 */
export class EngineUnavailable extends Error {}

/** @param {Job} job @param {Reason} reason */
async function plainWrites(job, reason) {
  explainSync(job, reason);
  return writeForever(job);
}

/** @param {Job} job @param {Reason} reason @returns {Promise<Stop>} */
const tryZeroCopy = (job, reason) =>
  import("./engines/zero-copy/engine.js").then(
    (engine) => engine.tryZeroCopy(job, reason),
    // Loading a module takes a descriptor, and there may be none to spare.
    (error) => ({ error, started: false }),
  );

/** @param {Job} job @returns {Promise<never>} */
async function auto(job) {
  if (!supports("zero-copy", job.stdout.destination)) {
    return plainWrites(job, { kind: "unsupported-destination" });
  }
  // FFI costs start-up time, so only --explain loads it before the reader has proved fast.
  try {
    if (job.explain) await job.loadLibc();
  } catch (error) {
    return plainWrites(job, { kind: "no-zero-copy", error });
  }
  explainSync(job, { kind: "awaiting-fast-reader" });
  writeUntilFast(job);
  const { error } = await tryZeroCopy(job, { kind: "fast-reader" });
  explainSync(job, { kind: "no-zero-copy", error });
  return writeForever(job);
}

/** @param {Job} job */
async function zeroCopy(job) {
  const { error, started } = await tryZeroCopy(job, { kind: "asked" });
  if (!started) throw new EngineUnavailable("", { cause: error });
  job.onFallback?.(error);
  return plainWrites(job, { kind: "no-zero-copy", error });
}

/** @typedef {"auto" | "zero-copy" | "sync" | "native"} EngineName */

/** @type {Record<EngineName, Engine>} */
export const ENGINES = {
  auto: { summary: "zero-copy for a fast reader, else sync", ffi: "optional", run: auto },
  "zero-copy": {
    summary: "tee(2) and splice(2); needs Linux and FFI",
    ffi: "required",
    destinations: ["pipe", "socket", "unknown"],
    run: zeroCopy,
  },
  sync: {
    summary: "blocking writes",
    ffi: "never",
    run: (job) => plainWrites(job, { kind: "asked" }),
  },
  native: {
    summary: "Node Readable, Deno.stdout.write or Bun.write",
    ffi: "never",
    run: async (job) => (await import("./engines/native.js")).run(job),
  },
};

export const ENGINE_NAMES = /** @type {EngineName[]} */ (Object.keys(ENGINES));

/** @param {EngineName} name @param {import("./job.js").Destination} destination */
export const supports = (name, destination) =>
  ENGINES[name].destinations?.includes(destination) ?? true;

/**
 * Repeats the line until a write fails.
 * @param {EngineName} name
 * @param {Job} job
 * @returns {Promise<never>}
 */
export async function runEngine(name, job) {
  if (supports(name, job.stdout.destination)) return ENGINES[name].run(job);
  // A dead output should be reported as one, whatever the engine.
  job.stdout.write(new Uint8Array(0));
  throw new EngineUnavailable();
}
