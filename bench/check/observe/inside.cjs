// This file is preloaded into a JavaScript command, in a run of its own, to tell what cannot be seen
// from outside. It reports on stderr, in lines of JSON. It is CommonJS so that Deno takes it from NODE_OPTIONS.

/** @import { InsideReport } from "./inside.js" */

const { Deno, Bun } = globalThis;
const fs = process.getBuiltinModule("node:fs");

/** @param {InsideReport} yesPorts */
function report(yesPorts) {
  try {
    fs.writeSync(2, `\n${JSON.stringify({ yesPorts })}\n`);
  } catch {
    // The command has given its stderr to something else.
  }
}

report({ kind: Deno ? "deno" : Bun ? "bun" : "node" });

/** @param {unknown} signal */
function noteHandler(signal) {
  if (signal === "SIGINT" || signal === "SIGTERM") report({ handles: signal });
}
process.on("newListener", noteHandler);

/** Deno's writes can come up short in a file too, so from outside an ignored count looks like less output. */
function watchDeno() {
  const { stdout, addSignalListener, permissions } = Deno;
  report({
    mayNotRead: permissions.querySync({ name: "read", path: __filename }).state !== "granted",
  });
  Deno.addSignalListener = (signal, listener) => {
    noteHandler(signal);
    addSignalListener(signal, listener);
  };

  /** This many bytes are enough to recognise a write when it is offered again. */
  const MARK_BYTES = 16;
  /** @type {{ mark: Uint8Array, bytes: number }[]} What short writes left over, and was not offered again. */
  let unsent = [];

  /** @param {Uint8Array} bytes @returns {(count: number) => number} A function to call with the write's result. */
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
  const { write, writeSync } = stdout;
  stdout.write = (bytes) => write.call(stdout, bytes).then(offer(bytes));
  stdout.writeSync = (bytes) => offer(bytes)(writeSync.call(stdout, bytes));
  addEventListener("unload", () =>
    report({ unsent: unsent.reduce((sum, rest) => sum + rest.bytes, 0) }),
  );
}

if (Deno) watchDeno();
