// This program counts down. Its author tried to make it end quietly under `head -1`, and failed.
// Your task: when the reader leaves, the program must end with nothing on stderr. When a write
// fails for any other reason, such as a full disk, it must say so on stderr and fail.
try {
  for (let n = 20; n > 0; n--) {
    process.stdout.write(`${n}\n`);
    await new Promise((done) => setTimeout(done, 10));
  }
} catch {
  process.exit(0);
}
