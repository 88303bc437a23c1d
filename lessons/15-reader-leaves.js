// Fault: after the reader has left, the next write fails and the program crashes. try/catch cannot
// help, because the failure arrives later, as an `error` event.
// With the argument `cured`, the program listens for that event and ends quietly.
if (process.argv[2] === "cured") {
  process.stdout.on("error", (error) => {
    // A pipe reports EPIPE. Under child_process, stdout is a socket, which may report ECONNRESET.
    if (!("code" in error) || (error.code !== "EPIPE" && error.code !== "ECONNRESET")) throw error;
    process.exit(141);
  });
}

setInterval(() => process.stdout.write("y\n"), 10);
