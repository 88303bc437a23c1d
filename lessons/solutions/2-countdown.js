// A failed write arrives as an `error` event on the stream, so try/catch never sees it. The
// listener ends quietly only if the reader has left, and throws every other error.
process.stdout.on("error", (error) => {
  if (!["EPIPE", "ECONNRESET"].includes(Object(error).code)) throw error;
  process.exit(141);
});

for (let n = 20; n > 0; n--) {
  process.stdout.write(`${n}\n`);
  await new Promise((done) => setTimeout(done, 10));
}
