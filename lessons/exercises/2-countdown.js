// Counts down. Its author has tried to make it end quietly under `head -1`.
try {
  for (let n = 20; n > 0; n--) {
    process.stdout.write(`${n}\n`);
    await new Promise((done) => setTimeout(done, 10));
  }
} catch {
  process.exit(0);
}
