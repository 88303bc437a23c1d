// Runs on: node
// Fault: when `head` has gone, a write fails. The failure is an event, which no try/catch can
// catch, so the program crashes. Run it with the argument `cured` to listen for that event.
if (process.argv[2] === "cured") {
  process.stdout.on("error", (error) => {
    // A pipe gives EPIPE. The socket that child_process hands out can give ECONNRESET.
    if (!("code" in error) || (error.code !== "EPIPE" && error.code !== "ECONNRESET")) throw error;
    process.exit(141);
  });
}

setInterval(() => process.stdout.write("y\n"), 10);
