// All that the harness asks of the operating system.
import { existsSync } from "node:fs";

/**
 * One end of a pipe, socket or terminal. Closing it twice is harmless.
 * @typedef {{ fd: number, setNonBlocking: (on?: boolean) => void, close: () => void }} End
 * @typedef {{ read: End, write: End }} Channel Both ends start out blocking.
 */

/**
 * @typedef {object} Process
 * @property {number} pid
 * @property {number} parent
 * @property {number} group
 * @property {string} [tag] The value of TAG in its environment, where that can be read.
 */

/**
 * What some processes use between them. A figure that the system cannot give is undefined.
 * @typedef {object} System
 * @property {"linux" | "posix"} name
 * @property {() => Promise<Channel>} openPipe An anonymous pipe, as a shell's `|` makes.
 * @property {(fd: number) => number | null} capacityOf The bytes that a pipe holds.
 * @property {(thorough?: boolean) => Process[]} processes Lists at least the processes that started after this one, or none if they cannot be known. Unless it is `thorough`, the list may be a moment old, and may lack the tags.
 * @property {() => string | undefined} whyNoProcesses
 * @property {(pids: number[]) => { now: number, peak: number } | undefined} memoryOf Resident bytes.
 * @property {(pids: number[]) => number | undefined} cpuOf Seconds.
 * @property {(pids: number[]) => boolean} isRunning True if some thread is on a CPU, or waiting for one or for the disk.
 * @property {(fd: number) => (pids: number[]) => boolean} holderTest Gives a test of whether any of the processes still has this file open. The test says yes if it cannot tell.
 * @property {(fd: number) => number | undefined} offsetOf How far a file that this process has open has been read.
 * @property {(pid: number) => number | undefined} waitsOf The number of times that the process's main thread went to sleep.
 * @property {(pids: number[]) => { read: number, written: number } | undefined} diskOf Bytes.
 * @property {() => { all: number, busy: number, stolen: number }} machineTicks
 * @property {(cpu: string) => string | undefined} whyNotPinnable
 * @property {(cpu: string) => string[]} pinTo The words to put before a command.
 */

// The variable lets Linux test the version that other systems get.
const isLinux = process.env.YES_PORTS_SYSTEM !== "posix" && existsSync("/proc/self/status");

/** @type {System} */
export const system = (await (isLinux ? import("./linux.js") : import("./posix.js"))).system;
