// A failed write is an event on the stream, not an exception in the loop.
process.stdout.on("error", (error) => {
  if (!["EPIPE", "ECONNRESET"].includes(Object(error).code)) throw error;
  process.exit(141);
});

for (let n = 20; n > 0; n--) {
  process.stdout.write(`${n}\n`);
  await new Promise((done) => setTimeout(done, 10));
}
