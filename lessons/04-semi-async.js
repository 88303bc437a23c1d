// This lesson writes until write() returns false. It then waits for the `drain` event, which says
// that the queue is empty again.
const block = Buffer.alloc(4096, "y\n");

function fill() {
  while (process.stdout.write(block));
  process.stdout.once("drain", fill);
}

fill();
