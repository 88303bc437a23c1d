// Fault: a `data` listener takes input as fast as it comes, however slowly the program handles it.
// With the argument `cured`, the program asks for a chunk only when it has handled the last one.
// Feed it with `yes`. It stops once it has kept up for 20 chunks, or once 100 MiB are waiting.
import { setTimeout as sleep } from "node:timers/promises";

const MiB = 2 ** 20;
let waiting = 0;
let handled = 0;
let lastJob = Promise.resolve();

/** @param {string} outcome */
function stop(outcome) {
  console.log(`${outcome}, with ${Math.floor(waiting / MiB)} MiB waiting`);
  process.exit(0);
}

/** Handles the chunks in order, and takes a tenth of a second for each. @param {Uint8Array} chunk */
function handle(chunk) {
  waiting += chunk.length;
  if (waiting >= 100 * MiB) stop("gave up");
  lastJob = lastJob.then(async () => {
    await sleep(100);
    waiting -= chunk.length;
    if (++handled >= 20 && waiting === 0) stop("kept up");
  });
  return lastJob;
}

function ownStdin() {
  if ("Deno" in globalThis) return Deno.stdin.readable;
  if ("Bun" in globalThis) return Bun.stdin.stream();
  return process.stdin;
}

if (process.argv[2] === "cured") for await (const chunk of ownStdin()) await handle(chunk);
else process.stdin.on("data", handle);
