// This lesson skips the formatting that console.log does, and writes to process.stdout directly.
// The loop never gives the event loop a turn, so on Node and Bun a full pipe starts a growing queue.
import { guard } from "./guard.js";

for (;;) {
  process.stdout.write("y\n");
  guard(); // It is a safety stop.
}
