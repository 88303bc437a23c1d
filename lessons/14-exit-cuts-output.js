// Fault: process.exit() throws away any output that the runtime is still holding in its queue.
// With the argument `cured`, the program only sets its status, and ends once the queue is empty.
console.log("y\n".repeat(200_000));

if (process.argv[2] === "cured") process.exitCode = 0;
else process.exit(0);
