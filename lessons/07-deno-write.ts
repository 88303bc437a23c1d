// Runs on: deno
// Awaiting each write is the backpressure. A write may take only part of what it is given.
const block = new TextEncoder().encode("y\n".repeat(131072));

for (let sent = 0; ; sent %= block.length) {
  sent += await Deno.stdout.write(block.subarray(sent));
}
