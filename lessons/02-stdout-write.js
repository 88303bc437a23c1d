// This lesson skips the formatting that console.log does, and writes to process.stdout directly.
// WARNING: eats memory on Node and Bun. The loop never gives the event loop a turn, so whatever is
// queued stays in the queue.
for (;;) process.stdout.write("y\n");
