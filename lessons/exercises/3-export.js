// Exports 150 MB of records. Its memory should not depend on how fast they are read.
process.stdout.on("error", () => process.exit(1));

for (let id = 0; id < 3000; id++) {
  process.stdout.write(Buffer.alloc(50_000, `record ${id}\n`));
  if (id % 10 === 0) await new Promise(setImmediate);
}
