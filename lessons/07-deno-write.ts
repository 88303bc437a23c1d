// Runs on: deno
// Awaiting each Deno.stdout.write slows this loop to the reader's pace. A write may take only the
// first part of the block, so the loop counts what was sent.
const block = new TextEncoder().encode("y\n".repeat(131072));

for (let sent = 0; ; sent %= block.length) {
  sent += await Deno.stdout.write(block.subarray(sent));
}
