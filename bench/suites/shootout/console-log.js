// console-log.js [--line TEXT]: the `yes` that most people would write, which calls console.log for each line.
import { once } from "node:events";

const line = process.argv[3] ?? "y";
// If the reader ever falls behind, Node queues every later line until the event loop has a turn. A
// bare loop would then print no more. Deno and Bun block instead, so their streams are left alone.
const queue = "Deno" in globalThis || "Bun" in globalThis ? undefined : process.stdout;

for (;;) {
  console.log(line);
  if (queue?.writableNeedDrain) await once(queue, "drain");
}
