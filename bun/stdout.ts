import type { Native, Stdout } from "../shared/repeat/job.js";
import { writeAll } from "../shared/stdout/write-all.js";
import { destinationOf } from "../shared/sys/destination.js";
import { libcWrite, stdoutMode } from "../shared/sys/libc-write.js";
import { fsStdout } from "../shared/yes/node-api.js";
import { loadWriteCalls } from "./libc.ts";

const loadFs = (): typeof import("node:fs") => require("node:fs");
const isTerminal = () => require("node:tty").isatty(1);

// bun:ffi loads in a third of the time that node:fs takes.
const libc = loadWriteCalls();
const mode = stdoutMode(libc);
const plain =
  libc && mode
    ? {
        destination: destinationOf(mode, isTerminal),
        writeName: "write through bun:ffi",
        write: libcWrite(libc),
      }
    : fsStdout(loadFs(), isTerminal);

/**
 * On a full non-blocking pipe Bun.write spins, and restarts a small block from its first byte.
 * Anyone who shares the descriptor can make it non-blocking at any time, so open one of our own.
 */
function reopenPipe(): number | undefined {
  if (plain.destination !== "pipe") return undefined;
  const fs = loadFs();
  let reader: number | undefined;
  try {
    // Opening a named pipe waits for a reader, unless there is one.
    reader = fs.openSync("/proc/self/fd/1", fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    return fs.openSync("/proc/self/fd/1", fs.constants.O_WRONLY);
  } catch {
    return undefined;
  } finally {
    if (reader !== undefined) fs.closeSync(reader);
  }
}

function openNative(): Native {
  const own = reopenPipe();
  const output = own === undefined ? Bun.stdout : Bun.file(own);
  return {
    name: "Bun.write",
    // Large blocks go to the thread pool, which resumes a short write at the right byte.
    threaded: own === undefined,
    async writeForever(block) {
      // Bun.write first pads a shorter file with zeros, which an early end would leave in it.
      if (plain.destination === "file") writeAll(plain.write, block);
      for (;;) await Bun.write(output, block);
    },
  };
}

export const stdout: Stdout = { ...plain, openNative };
