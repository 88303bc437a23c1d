// Runs on: deno
// Deno's standard library has the loop for short writes. The first run downloads it from JSR.
import { writeAll } from "@std/io";

const block = new TextEncoder().encode("y\n".repeat(131072));

for (;;) await writeAll(Deno.stdout, block);
