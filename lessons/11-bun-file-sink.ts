// Runs on: bun
// Bun.stdout.writer() returns a FileSink, whose queue has no limit. Awaiting flush() slows this
// loop to the reader's pace.
const block = Buffer.alloc(8192, "y\n");
const sink = Bun.stdout.writer();

for (;;) {
  await sink.write(block);
  await sink.flush();
}
