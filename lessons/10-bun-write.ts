// Runs on: bun
// The promise from Bun.write settles once the whole block is written. With a block this small, Bun
// writes on the main thread, so a full pipe blocks the whole program.
const block = Buffer.alloc(8192, "y\n");

for (;;) await Bun.write(Bun.stdout, block);
