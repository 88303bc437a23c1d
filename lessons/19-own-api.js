// Fault: this program makes one write and then exits, as lesson 14 does, but not with console.log.
// Its argument chooses the write: `stream`, `own`, `awaited` or `cured`.
const bytes = Buffer.alloc(400_000, "y\n");

function writeWithOwnApi() {
  if ("Deno" in globalThis) return Deno.stdout.write(bytes);
  if ("Bun" in globalThis) return Bun.write(Bun.stdout, bytes);
  return process.stdout.write(bytes);
}

const [way = "own"] = process.argv.slice(2);
if (way === "stream") process.stdout.write(bytes);
else if (way === "own") writeWithOwnApi();
else if (way === "awaited") await writeWithOwnApi();
else if (way === "cured") await new Promise((done) => process.stdout.write(bytes, done));
else {
  console.error(`There is no way called '${way}'. Choose stream, own, awaited or cured.`);
  process.exit(2);
}

process.exit(0);
