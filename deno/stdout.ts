import { fastReaderDetector, GROW_BUFFER } from "../shared/repeat/fast-reader.js";
import type { Native, Stdout, Write } from "../shared/repeat/job.js";
import {
  DENO_BUFFER_BYTES,
  waitToRetry,
  writeAll,
  writeThroughLineWriter,
} from "../shared/stdout/write-all.js";
import { destinationOf } from "../shared/sys/destination.js";
import { growPipe, STDOUT } from "../shared/sys/libc.js";
import { libcWrite, stdoutMode } from "../shared/sys/libc-write.js";
import { libc, loadLibc } from "./libc.ts";

// Deno has no fstat for stdout, and loading node:fs for one would double the start-up time.
const destination = destinationOf(stdoutMode(libc), () => Deno.stdout.isTerminal());
const raw: Write = (bytes) => Deno.stdout.writeSync(bytes);

/**
 * A Deno write that throws has taken an unknown number of bytes. They are whole lines if a line
 * fits its buffer, and since all lines are alike, a retry is then exact. Longer lines go piece by
 * piece.
 */
function ownWriter(): Write {
  let longLines = false;
  return (bytes) => {
    longLines ||= bytes.indexOf(0x0a) >= DENO_BUFFER_BYTES;
    return longLines ? writeThroughLineWriter(raw, 1, bytes) : raw(bytes);
  };
}

// Unlike Deno's own, libc's write has no buffer, and does not pass off EBADF as success.
const write = libc ? libcWrite(libc) : ownWriter();
const writeName = libc ? "write through Deno.dlopen" : "Deno.stdout.writeSync";

async function writeForever(block: Uint8Array): Promise<never> {
  const isFast = fastReaderDetector(GROW_BUFFER, () => performance.now());
  for (let grown = !libc; ; ) {
    for (let sent = 0, attempt = 0; sent < block.length; ) {
      try {
        sent += await Deno.stdout.write(block.subarray(sent));
        attempt = 0;
      } catch (error) {
        waitToRetry(error, attempt++);
      }
    }
    // A thread hand-off needs large blocks, and those need a large pipe to overlap with the reader.
    if (!grown && isFast(block.length)) {
      growPipe(loadLibc(), STDOUT);
      grown = true;
    }
  }
}

function openNative(lineBytes: number): Native {
  // A write to a file never fails with EAGAIN, so it never has to be resumed.
  if (lineBytes <= DENO_BUFFER_BYTES || destination === "file") {
    return { name: "Deno.stdout.write", threaded: true, writeForever };
  }
  return {
    name: `${writeName}, as Deno.stdout.write cannot resume a line this long`,
    threaded: false,
    writeForever(block) {
      for (;;) writeAll(write, block);
    },
  };
}

export const stdout: Stdout = { destination, writeName, write, openNative };
