// Lessons 1 to 3 ignore backpressure on purpose, and could fill the machine's memory. They call
// guard() after each write, and it ends them before they do harm. A timer could not do that, because
// their loops never give the event loop a turn.
import { writeSync } from "node:fs";

/**
 * A runtime may double a queue in one step, and twice this is still below 1 GiB. It is above the cap
 * of 320 MiB at which compare.sh stops a lesson, so the guard never ends a measurement.
 */
const MOST_MIB = 400;
/** Reading the memory costs as much as a few dozen writes. This many writes queue at most 32 MiB. */
const WRITES_PER_MEMORY_CHECK = 8192;
/** Any queue grows visibly within this many checks, even at two bytes a write. */
const CHECKS_WITHOUT_GROWTH = 32;

let writesLeft = WRITES_PER_MEMORY_CHECK;
let checksLeft = CHECKS_WITHOUT_GROWTH;
let peak = 0;

/** @param {string} why */
function stop(why) {
  console.error(`Stopped by guard.js: ${why}`);
  process.exit(1);
}

/**
 * On Deno and Bun, console.log drops its lines in silence once the reader has left, so memory would
 * never stop that loop. One more line, written directly, shows whether anyone is still reading.
 */
function checkReader() {
  try {
    writeSync(1, "y\n");
  } catch (error) {
    const { code } = Object(error);
    if (code === "EPIPE" || code === "ECONNRESET")
      stop("the reader has left, and this lesson's loop would never have noticed.");
  }
}

function checkMemory() {
  const memory = process.memoryUsage.rss();
  if (memory > MOST_MIB * 2 ** 20)
    stop(`this lesson passed ${MOST_MIB} MiB of memory, because its unsent writes were piling up.`);
  // A direct write would overtake a queue, so it is made only while memory is flat.
  if (memory > peak) checksLeft = CHECKS_WITHOUT_GROWTH;
  else if (--checksLeft === 0) {
    checksLeft = CHECKS_WITHOUT_GROWTH;
    checkReader();
  }
  peak = Math.max(peak, memory);
}

export function guard() {
  if (--writesLeft > 0) return;
  writesLeft = WRITES_PER_MEMORY_CHECK;
  checkMemory();
}
