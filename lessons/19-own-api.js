// Fault: this program makes one write and then exits, as lesson 14 does, but not with console.log.
// Its argument chooses the write: `stream`, `own` or `awaited`.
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
else {
  console.error(`There is no way called '${way}'. Choose stream, own or awaited.`);
  process.exit(2);
}

process.exit(0);
