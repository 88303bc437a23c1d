// This program exports 150 MB of records.
// Your task: it must stop writing while its reader stalls, and never use over 176 MiB of memory.
process.stdout.on("error", () => process.exit(1));

for (let id = 0; id < 3000; id++) {
  process.stdout.write(Buffer.alloc(50_000, `record ${id}\n`));
  if (id % 10 === 0) await new Promise(setImmediate);
}
