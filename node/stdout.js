import { terminalWrite, writeAll } from "../shared/stdout/write-all.js";
import { fsStdout } from "../shared/yes/node-api.js";

// Importing a built-in module runs all its lazy getters: `node:fs` would load the streams, and
// `node:process` would make stdout non-blocking.
const fs = process.getBuiltinModule("node:fs");
const plain = fsStdout(fs, () => process.getBuiltinModule("node:tty").isatty(1));
if (process.platform === "win32" && plain.destination === "terminal") {
  Object.assign(plain, {
    writeName: "process.stdout.write",
    write: terminalWrite(process.stdout, new TextDecoder()),
  });
}

function stdoutBlocks() {
  try {
    const flags = /flags:\s*(\d+)/.exec(fs.readFileSync("/proc/self/fdinfo/1", "latin1"))?.[1];
    return (Number.parseInt(flags ?? "", 8) & fs.constants.O_NONBLOCK) === 0;
  } catch {
    return false;
  }
}

/** @returns {NodeJS.WritableStream} */
function openStream() {
  const blocked = stdoutBlocks();
  const handle = Reflect.get(process.stdout, "_handle");
  // Opening process.stdout made the descriptor non-blocking, for everyone who shares it.
  if (blocked) handle?.setBlocking(true);
  if (handle) return process.stdout;

  // Without a handle, process.stdout is not exact. On a file or device it drops the rest of a short
  // write, and on a kind of file that Node does not know it drops everything.
  const { Writable } = process.getBuiltinModule("node:stream");
  return new Writable({
    write(chunk, _encoding, done) {
      try {
        writeAll(plain.write, chunk);
      } catch (error) {
        return done(/** @type {Error} */ (error));
      }
      done();
    },
  });
}

/** @param {Uint8Array} block @returns {Promise<never>} */
function writeForever(block) {
  const { Readable } = process.getBuiltinModule("node:stream");
  // Given anything but a Buffer, push() wraps it in a new Buffer each time.
  const buffer = Buffer.from(block);
  const lines = new Readable({
    read() {
      this.push(buffer);
    },
  });
  return new Promise((_resolve, reject) => lines.pipe(openStream()).on("error", reject));
}

/** @type {import("../shared/repeat/job.js").Stdout} */
export const stdout = {
  ...plain,
  openNative: () => ({ name: "Readable", threaded: false, writeForever }),
};
