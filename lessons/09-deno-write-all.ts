// Runs on: deno
// writeAll, from Deno's standard library, replaces the counting in lesson 7. The first run
// downloads it from the JSR registry.
import { writeAll } from "@std/io";

const block = new TextEncoder().encode("y\n".repeat(131072));

for (;;) await writeAll(Deno.stdout, block);
