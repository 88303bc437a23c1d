// A scratch folder on the disk under test.
import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { BadInput, causeOf } from "../base/errors.js";
import { size } from "../base/numbers.js";
import { scratchFolder } from "./cleanup.js";

/** The magic numbers of tmpfs and ramfs. */
const IN_MEMORY = [0x01021994, 0x858458f6];

/** A disk that has just refused a write has less room than this. */
const NEARLY_NONE = 64 * 1024;

/** @param {string} folder A scratch folder. @returns {string | undefined} A message, if the folder's disk is full. */
export function whyFull(folder) {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks === 0 || bavail * bsize >= NEARLY_NONE) return undefined;
  return `the temporary folder ${dirname(folder)} is full (set TMPDIR to another)`;
}

/** @param {string} folder */
const inMemory = (folder) => IN_MEMORY.includes(statfsSync(folder).type >>> 0);

/**
 * @param {string | undefined} dir From --dir.
 * @param {number} bytes The amount that will be written.
 * @returns {{ folder: string, medium: "tmpfs" | "disk" }}
 */
export function openFolder(dir, bytes) {
  let folder;
  try {
    // Many systems keep /tmp in memory, and /var/tmp on a disk.
    folder = scratchFolder(
      dir ?? (!process.env.TMPDIR && inMemory(tmpdir()) ? "/var/tmp" : tmpdir()),
    );
  } catch (error) {
    throw new BadInput(`--dir: cannot write in ${dir ?? tmpdir()}: ${causeOf(error)}`);
  }
  const { bavail, bsize } = statfsSync(folder);
  if (bytes > (bavail * bsize) / 2) {
    throw new BadInput(`the files need ${size(bytes)}: over half the free space of the disk`);
  }
  return { folder, medium: inMemory(folder) ? "tmpfs" : "disk" };
}
