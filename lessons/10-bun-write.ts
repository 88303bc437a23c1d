// Runs on: bun
// Bun.write delivers the whole block before its promise settles.
const block = Buffer.alloc(8192, "y\n");

for (;;) await Bun.write(Bun.stdout, block);
