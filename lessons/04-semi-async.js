// This lesson writes until write() returns false. It goes on at the `drain` event, which says that
// the stream is ready for more.
const block = Buffer.alloc(4096, "y\n");

function fill() {
  while (process.stdout.write(block));
  process.stdout.once("drain", fill);
}

fill();
