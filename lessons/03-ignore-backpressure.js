// Many lines in each write: 4,096 bytes for the price of one system call.
// WARNING: eats memory. write() returns false when the pipe is full, and nobody is listening.
const block = Buffer.alloc(4096, "y\n");

for (;;) process.stdout.write(block);
