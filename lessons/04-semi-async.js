// Write until the stream says stop, then give the event loop a turn until it says go.
const block = Buffer.alloc(4096, "y\n");

function fill() {
  while (process.stdout.write(block));
  process.stdout.once("drain", fill);
}

fill();
