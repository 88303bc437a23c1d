// Says how much of stdout's output goes into one system call.
import { fs } from "./built-ins.js";

/** A file takes a write of any size whole. Above this size, a larger batch is no faster. */
export const FILE_BATCH = 32 * 1024;

/**
 * Returns PIPE_BUF. A pipe never mixes a write of up to this size with another process's. Windows
 * has no such number, and POSIX promises 512, which is what macOS has.
 */
export const pipeBatch = () =>
  ["linux", "android", "win32"].includes(process.platform) ? 4096 : 512;

/** Returns the size of a batch for what stdout is. */
export function batchBytes() {
  const { fstatSync } = fs();
  try {
    const status = fstatSync(1);
    if (status.isFile() || status.isCharacterDevice()) return FILE_BATCH;
  } catch {
    // The first write will report what is wrong with the descriptor.
  }
  return pipeBatch();
}
