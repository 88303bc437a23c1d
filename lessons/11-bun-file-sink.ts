// Runs on: bun
// A FileSink buffers without limit. Awaiting the flush is the backpressure.
const block = Buffer.alloc(8192, "y\n");
const sink = Bun.stdout.writer();

for (;;) {
  await sink.write(block);
  await sink.flush();
}
