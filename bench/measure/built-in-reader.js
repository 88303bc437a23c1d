// built-in-reader.js splice|copy TICK: discards stdin, and reports as `pv -n -b -t -W` does.
import { openSync, readSync, writeSync } from "node:fs";
import { loadLibc } from "../../node/libc.js";

function splicer() {
  const { splice } = loadLibc();
  const sink = openSync("/dev/null", "w");
  return () => splice(0, 0n, sink, 0n, 1073741824n, 0);
}

function copier() {
  // This is the size of pv's own reads.
  const buffer = Buffer.alloc(128 * 1024);
  return () => readSync(0, buffer);
}

const take = process.argv[2] === "splice" ? splicer() : copier();
const tick = Number(process.argv[3]);

let bytes = take();
const start = process.uptime();
for (let count = bytes, due = tick; count > 0; ) {
  count = take();
  bytes += count;
  const seconds = process.uptime() - start;
  if (seconds < due) continue;
  writeSync(2, `${seconds} ${bytes}\n`);
  due = seconds + tick;
}
