// Says how much output goes into one system call.
import { statOf } from "./built-ins.js";

/** A file takes a write of any size whole. Above this size, a larger batch is no faster. */
const FILE_BATCH = 32 * 1024;

/**
 * Returns PIPE_BUF. A pipe never mixes a write of up to this size with another process's. Windows
 * has no such number, and POSIX promises 512, which is what macOS has.
 */
export const pipeBatch = () =>
  ["linux", "android", "win32"].includes(process.platform) ? 4096 : 512;

/**
 * Returns true for a pipe or a socket, and false for a file or a device.
 * @param {number} fd
 */
export function isPipeOrSocket(fd) {
  try {
    const status = statOf(fd);
    return !status.isFile() && !status.isCharacterDevice();
  } catch {
    // Deno on Windows can describe a file, but throws for a pipe.
    return true;
  }
}

/** @param {number} fd */
export const batchBytes = (fd) => (isPipeOrSocket(fd) ? pipeBatch() : FILE_BATCH);
