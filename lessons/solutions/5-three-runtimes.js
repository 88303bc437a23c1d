// Deno's promise must be awaited, and a write may take only part of the bytes. Node's write returns
// no promise, so the program waits for its callback. The branch for Bun was already right.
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
  try {
    for (let sent = 0; sent < catalogue.length; ) {
      sent += await Deno.stdout.write(catalogue.subarray(sent));
    }
  } catch (error) {
    fail(error);
  }
} else if ("Bun" in globalThis) {
  await Bun.write(Bun.stdout, catalogue).catch(fail);
} else {
  process.stdout.on("error", fail);
  const error = await new Promise((done) => process.stdout.write(catalogue, done));
  if (error) fail(error);
}

process.exit(0);
