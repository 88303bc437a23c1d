// Fault: this filter saves up 16 KiB before it writes, so it holds a line back until more input comes.
// With the argument `cured`, it passes on each chunk as it arrives. Its writes are still large when
// speed matters, because input that comes quickly comes in large chunks.
import { pipeline } from "node:stream/promises";

const least = process.argv[2] === "cured" ? 0 : 16_384;

/** @param {AsyncIterable<string>} chunks */
async function* shout(chunks) {
  let held = "";
  for await (const chunk of chunks) {
    held += chunk.toUpperCase();
    if (held.length < least) continue;
    yield held;
    held = "";
  }
  yield held;
}

await pipeline(process.stdin.setEncoding("utf8"), shout, process.stdout).catch((error) => {
  if (error.code !== "EPIPE" && error.code !== "ECONNRESET") throw error;
});
