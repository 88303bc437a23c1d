// Giving the event loop a turn is not enough. The loop must wait until the queue is empty.
import { once } from "node:events";

process.stdout.on("error", () => process.exit(1));

for (let id = 0; id < 3000; id++) {
  const block = Buffer.alloc(50_000, `record ${id}\n`);
  if (!process.stdout.write(block)) await once(process.stdout, "drain");
}
