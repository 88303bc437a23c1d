// Runs on: bun
// A FileSink buffers without limit. Awaiting the flush is the backpressure.
const block = Buffer.alloc(16384, "y\n");
const sink = Bun.stdout.writer();

for (;;) {
  await sink.write(block);
  await sink.flush();
}
