// This program prints a catalogue with each runtime's own API. It is right on only one of them.
// Your task: on Node, Deno and Bun alike, a late reader must get the whole catalogue, and a write
// that fails must make the program fail.
const items = Array.from({ length: 30_000 }, (_, n) => `item ${n}\n`);
const catalogue = Buffer.from(items.join(""));

/** @param {unknown} error */
function fail(error) {
  console.error(`cannot print the catalogue: ${error}`);
  process.exit(1);
}

// This timer stands for an open connection, which keeps a program from ending by itself.
setInterval(() => {}, 1000);

if ("Deno" in globalThis) {
  Deno.stdout.write(catalogue).catch(fail);
} else if ("Bun" in globalThis) {
  await Bun.write(Bun.stdout, catalogue).catch(fail);
} else {
  process.stdout.on("error", fail);
  await process.stdout.write(catalogue);
}

process.exit(0);
