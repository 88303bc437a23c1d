// Usage: worker.js JOB. The worker warms up, says "ready", and waits for a line on stdin. It then reads
// its files, says "done", and reports its times.
import { readSync, writeSync } from "node:fs";
import { codeOf } from "../../../shared/sys/errno.js";
import { byteAt, contentOf } from "./content.js";
import { STRATEGIES } from "./strategies.js";

/** @import { Use } from "./strategies.js" */

/** @typedef {{ strategy: string, folder: string, size: number, distinct: boolean, first: number, count: number }} Job */
/** @typedef {{ seconds: number, cpuSeconds: number, stallMs: number }} Report */

/**
 * This many results are kept, and compared in full once the clock has stopped. Keeping them all would
 * slow the garbage collector.
 */
const KEPT_BYTES = 64 * 2 ** 20;
const WARM_UPS = 25;

/** @type {Job} */
const { strategy, folder, size, distinct, first, count } = JSON.parse(String(process.argv[2]));
const run = STRATEGIES[strategy]?.run;
/** @param {number} i */
const fileOf = (i) => (distinct ? first + i : 0);
const paths = Array.from({ length: count }, (_, i) => `${folder}/${fileOf(i)}`);
/** @param {unknown} message */
const say = (message) => writeSync(1, `${JSON.stringify(message)}\n`);
const awaitGo = () => readSync(0, new Uint8Array(1));

/** @type {[number, Uint8Array][]} */
const kept = [];
const spots = [0, 1 % size, size >> 1, size - 1];
let reads = 0;

/** @type {Use} */
function use(bytes, i) {
  const file = fileOf(i);
  if (bytes.length !== size || spots.some((spot) => bytes[spot] !== byteAt(file, spot))) {
    throw new Error(`read ${i} gave the wrong bytes`);
  }
  if (reads++ * size < KEPT_BYTES) kept.push([file, bytes]);
}

/** @returns {Promise<Report>} */
async function measure() {
  // Reading another file first loads lazy modules, starts the thread pool and warms up the compiler.
  for (let i = 0; i < WARM_UPS; i++) await run?.(Array(4).fill(`${folder}/warm-up`), () => {});
  say("ready");
  awaitGo();

  const cpu = process.cpuUsage();
  const start = performance.now();
  let turn = start;
  let stallMs = 0;
  function tick() {
    const now = performance.now();
    stallMs = Math.max(stallMs, now - turn);
    turn = now;
  }
  const timer = setInterval(tick, 1);
  await run?.(paths, use);
  tick();
  const { user, system } = process.cpuUsage(cpu);
  clearInterval(timer);
  say("done");

  const cached = distinct ? undefined : contentOf(0, size);
  const wrong = kept.some(
    ([file, bytes]) => Buffer.compare(bytes, cached ?? contentOf(file, size)) !== 0,
  );
  if (wrong || reads !== count) throw new Error("the bytes read are not those in the files");
  return { seconds: (turn - start) / 1000, cpuSeconds: (user + system) / 1e6, stallMs };
}

say(await measure().catch((error) => ({ error: error.message, code: codeOf(error) })));
// The worker stays alive until it is stopped, so that the parent can look up its disk reads.
awaitGo();
// A failed batch may have left its timer running.
process.exit(0);
