// Runs on: bun
// Awaiting each Bun.write slows this loop to the reader's pace. The promise settles only when the
// whole block has been written.
const block = Buffer.alloc(8192, "y\n");

for (;;) await Bun.write(Bun.stdout, block);
