// The entry of yes-ports/stdout. stdout.d.ts describes it. The library is in few files because
// each one adds most of a millisecond to a command's start-up.
import { denoPlatform } from "./deno.js";
import { createStreams } from "./streams.js";
import { waitToRetry, writeAll } from "./write-all.js";

/**
 * For Node and Bun. It never touches process.stdout, which would make a pipe non-blocking for
 * everyone who shares it.
 * @returns {import("./streams.js").Platform}
 */
function nodePlatform() {
  /** @type {typeof import("node:fs") | undefined} Bun takes 3 ms to load it. */
  let loaded;
  const fs = () => (loaded ??= process.getBuiltinModule("node:fs"));
  // Taken now, so that a test framework's fake timers do not hold output back.
  const startTimer = setTimeout;

  /** @param {number} fd @param {string} text One call that encodes too is quicker for a short text. */
  function writeText(fd, text) {
    let count = 0;
    try {
      count = fs().writeSync(fd, text);
    } catch (error) {
      waitToRetry(error, 0);
    }
    if (count === Buffer.byteLength(text)) return;
    writeAll((bytes) => fs().writeSync(fd, bytes), Buffer.from(text).subarray(count));
  }

  return {
    writerFor: (fd) => (bytes) => fs().writeSync(fd, bytes),
    writeText,
    isTerminal,
    later: (callback, milliseconds) => void startTimer(callback, milliseconds).unref(),
    watchEndings({ crash, exit }) {
      // A listener that is added while the others are running is never called.
      if (Reflect.get(process, "_exiting")) return exit();
      process.on("uncaughtExceptionMonitor", crash);
      process.prependListener("exit", exit);
    },
    exit: (status) => process.exit(status),
    failUnlessFailed(status) {
      if (Number(process.exitCode ?? 0) !== 0) return false;
      process.exitCode = status;
      return true;
    },
  };
}

/** @param {number} fd */
function isTerminal(fd) {
  try {
    // node:tty loads all the streams, so it is asked only when the answer could be yes.
    const device = process.getBuiltinModule("node:fs").fstatSync(fd).isCharacterDevice();
    return device && process.getBuiltinModule("node:tty").isatty(fd);
  } catch {
    // The first write will report what is wrong.
    return false;
  }
}

/** A program may hold several copies of this package. They share one buffer, and so keep order. */
const SHARED = Symbol.for("yes-ports/stdout@1");

if (!(SHARED in globalThis)) {
  const deno = Object(globalThis).Deno;
  const platform = deno ? denoPlatform(deno, globalThis, () => process) : nodePlatform();
  Object.defineProperty(globalThis, SHARED, { value: createStreams(platform) });
}

/** @type {ReturnType<typeof createStreams>} */
const streams = Reflect.get(globalThis, SHARED);
export const { stdout, stderr, onBrokenPipe } = streams;
