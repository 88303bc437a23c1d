// This lesson prints one line at a time with console.log. Once the pipe is full, Node queues every
// line, and this loop never gives the event loop a turn in which to empty the queue.
import { guard } from "./guard.js";

for (;;) {
  console.log("y");
  guard(); // It is a safety stop.
}
