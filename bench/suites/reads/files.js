// The files to read, and getting them out of the page cache.
import { closeSync, fsyncSync, mkdirSync, openSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BadInput, causeOf } from "../../errors.js";
import { scratchFolder } from "../../harness/cleanup.js";
import { libc, whyNoLibc } from "../../harness/system/libc.js";
import { contentOf } from "./content.js";

const POSIX_FADV_DONTNEED = 4;
/** The magic numbers of tmpfs and ramfs. */
const IN_MEMORY = [0x01021994, 0x858458f6];

/** @param {string} folder */
const inMemory = (folder) => IN_MEMORY.includes(statfsSync(folder).type >>> 0);

/** @param {string | undefined} dir From --dir. */
export function openFolder(dir) {
  try {
    // Many systems keep /tmp in memory, and /var/tmp on a disk.
    return scratchFolder(
      dir ?? (!process.env.TMPDIR && inMemory(tmpdir()) ? "/var/tmp" : tmpdir()),
    );
  } catch (error) {
    throw new BadInput(`--dir: cannot write in ${dir ?? tmpdir()}: ${causeOf(error)}`);
  }
}

/** @param {string} folder @returns {string | undefined} */
export function whyNotEvictable(folder) {
  if (!libc) return `files cannot be evicted from the cache: ${whyNoLibc}`;
  return inMemory(folder)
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
    // Lets Ctrl-C through.
    await setImmediate();
  }
}

/**
 * Needs no root. The kernel drops only clean pages, hence the fsync.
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
