import { fastReaderDetector } from "../shared/repeat/fast-reader.js";
import type { NextBlock, Stdout, Write } from "../shared/repeat/job.js";
import { waitToRetry } from "../shared/stdout/write-all.js";
import { destinationOf } from "../shared/sys/destination.js";
import { resultOrErrno } from "../shared/sys/errno.js";
import { codeOf, describe, systemError } from "../shared/sys/errors.js";
import { growStdout, type Libc } from "../shared/sys/libc.js";
import { libc } from "./libc.ts";

/** The size of the line buffer between Deno.stdout and the descriptor. */
const LINE_BUFFER = 1024;
const AT_EMPTY_PATH = 0x1000;
const STATX_TYPE = 1;

/** Deno has no fstat for stdout, and loading node:fs for one would double the start-up time. */
function mode(): number {
  const status = new Uint8Array(256);
  if (libc?.statx(1, new Uint8Array(1), AT_EMPTY_PATH, STATX_TYPE, status) !== 0) return 0;
  return new DataView(status.buffer).getUint16(28, true);
}

let longLines = false;

function noteLineLength(bytes: Uint8Array): Uint8Array {
  longLines ||= bytes.indexOf(0x0a) >= LINE_BUFFER;
  return bytes;
}

/**
 * A Deno write that throws has already taken an unknown number of bytes. They are whole lines if
 * a line fits the line buffer, so a retry is exact. Otherwise the only exact thing is to stop.
 */
function finalIfInexact(error: unknown): unknown {
  return longLines && codeOf(error) === "EAGAIN" ? new Error(describe(error)) : error;
}

function writeSync(bytes: Uint8Array): number {
  try {
    return Deno.stdout.writeSync(noteLineLength(bytes));
  } catch (error) {
    throw finalIfInexact(error);
  }
}

/** Unlike Deno's own, this write has no buffer, and does not pass off EBADF as success. */
function ffiWriter(libc: Libc): Write {
  return (bytes) => {
    const count = resultOrErrno(libc, () => libc.write(1, bytes, BigInt(bytes.length)));
    if (count < 0) throw systemError(-count);
    return count;
  };
}

async function writeForever(next: NextBlock): Promise<never> {
  const isFast = fastReaderDetector(() => performance.now());
  for (;;) {
    const block = noteLineLength(next());
    for (let sent = 0, attempt = 0; sent < block.length; ) {
      try {
        sent += await Deno.stdout.write(block.subarray(sent));
        attempt = 0;
      } catch (error) {
        waitToRetry(finalIfInexact(error), attempt++);
      }
    }
    // A thread hand-off needs large blocks, and those need a large pipe to overlap with the reader.
    if (libc && isFast(block.length)) growStdout(libc);
  }
}

export const stdout: Stdout = {
  destination: destinationOf(mode(), () => Deno.stdout.isTerminal()),
  writeName: libc ? "write through Deno.dlopen" : "Deno.stdout.writeSync",
  write: libc ? ffiWriter(libc) : writeSync,
  openNative: () => ({ name: "Deno.stdout.write", threaded: true, writeForever }),
};
