// Runs on: node
// Fault: a filter that saves up 16 KiB is fast, but holds a line back until more input comes.
// Run it with the argument `cured` to pass on each chunk as it arrives. That is as fast, because
// input that comes quickly comes in large chunks.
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
