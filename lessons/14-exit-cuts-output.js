// Runs on: node
// Fault: exit() throws away what the pipe had no room for, and the status is still 0.
// Run it with the argument `cured` to set the status instead, and let the queue empty.
console.log("y\n".repeat(200_000));

if (process.argv[2] === "cured") process.exitCode = 0;
else process.exit(0);
