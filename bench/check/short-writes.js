// Preloaded into a Deno program, in a run of its own. Deno's writes can come up short in a file too,
// so a program that ignores the count cannot be caught from outside.

/** Enough of a write to know it again. */
const MARK_BYTES = 16;

/** @type {{ mark: Uint8Array, bytes: number }[]} What short writes left over, and was not offered again. */
let unsent = [];

/** @param {Uint8Array} bytes @returns {(count: number) => number} To call with the write's result. */
function offer(bytes) {
  unsent = unsent.filter(
    ({ mark }) => !mark.subarray(0, bytes.length).every((byte, i) => byte === bytes[i]),
  );
  return (count) => {
    const mark = Uint8Array.from(bytes.subarray(count, count + MARK_BYTES));
    if (count < bytes.length) unsent.push({ mark, bytes: bytes.length - count });
    return count;
  };
}

const { stdout } = Deno;
const { write, writeSync } = stdout;
stdout.write = (/** @type {Uint8Array} */ bytes) => write.call(stdout, bytes).then(offer(bytes));
stdout.writeSync = (/** @type {Uint8Array} */ bytes) => offer(bytes)(writeSync.call(stdout, bytes));

addEventListener("unload", () => {
  const bytes = unsent.reduce((sum, rest) => sum + rest.bytes, 0);
  console.error(`\n${JSON.stringify({ yesPortsUnsent: bytes })}`);
});
