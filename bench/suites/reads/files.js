// Makes the files to read, and evicts them from the kernel's page cache.
import { closeSync, fsyncSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { libc, whyNoLibc } from "../../process/system/libc.js";
import { contentOf } from "./content.js";

const POSIX_FADV_DONTNEED = 4;

/** @param {"tmpfs" | "disk"} medium @returns {string | undefined} */
export function whyNotEvictable(medium) {
  if (!libc) return `files cannot be evicted from the cache: ${whyNoLibc}`;
  return medium === "tmpfs"
    ? "the folder is in memory (tmpfs), so no read is cold; use --dir"
    : undefined;
}

/**
 * @param {string} folder
 * @param {number} size
 * @param {number} count
 */
export async function makeFiles(folder, size, count) {
  mkdirSync(folder);
  writeFileSync(join(folder, "warm-up"), contentOf(0, 64));
  for (let i = 0; i < count; i++) {
    writeFileSync(join(folder, `${i}`), contentOf(i, size));
    // Yielding to the event loop lets Ctrl-C be handled.
    await setImmediate();
  }
}

/**
 * Evicts files from the page cache, which needs no root. The kernel drops only pages that have been
 * written to the disk, so each file is synced first.
 * @param {string} folder
 * @param {number} count
 */
export async function evict(folder, count) {
  for (let i = 0; i < count; i++) {
    const fd = openSync(join(folder, `${i}`), "r");
    fsyncSync(fd);
    libc?.posix_fadvise(fd, 0n, 0n, POSIX_FADV_DONTNEED);
    closeSync(fd);
    await setImmediate();
  }
}
