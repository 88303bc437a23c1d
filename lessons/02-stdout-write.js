// This lesson skips the formatting that console.log does, and writes to process.stdout directly.
// The loop never gives the event loop a turn, so whatever Node or Bun queues stays in the queue.
import { guard } from "./guard.js";

for (;;) {
  process.stdout.write("y\n");
  guard(); // This ends the lesson before it can do harm.
}
