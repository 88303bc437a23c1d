import { readSync } from "node:fs";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { isFull, libc } from "../../bench/process/system/libc.js";
import { endOf, system } from "../../bench/process/system/linux.js";
import {
  AF_UNIX,
  bytesHeld,
  F_SETPIPE_SZ,
  O_CLOEXEC,
  O_NONBLOCK,
  SOCK_STREAM,
} from "../../shared/sys/libc.js";
import { checker } from "./lines.js";
import { untilAtRest } from "./processes.js";
import { launch, until } from "./shell.js";

export const MiB = 2 ** 20;
const F_GETFL = 3;
const POLLIN = 1;
/** A port calls a reader fast if it takes 4 MiB in 30 ms, and that much spans three of these pauses. */
const SLOW_READER_PAUSE_MS = 15;
const buffer = Buffer.alloc(256 * 1024);

export function openPipe() {
  const fds = new Int32Array(2);
  libc.pipe2(fds, O_CLOEXEC);
  return { read: endOf(fds[0]), write: endOf(fds[1]) };
}

export function openSockets(type = SOCK_STREAM) {
  const fds = new Int32Array(2);
  libc.socketpair(AF_UNIX, type | O_CLOEXEC, 0, fds);
  return { read: endOf(fds[0]), write: endOf(fds[1]) };
}

export const isNonBlocking = (fd) => (libc.fcntl(fd, F_GETFL, 0) & O_NONBLOCK) !== 0;

export function sendBufferOf({ write }) {
  const [SOL_SOCKET, SO_SNDBUF] = [1, 7];
  const bytes = new Int32Array(1);
  libc.getsockopt(write.fd, SOL_SOCKET, SO_SNDBUF, bytes, Int32Array.of(4));
  return bytes[0];
}

/**
 * Runs a writer into a real pipe, and is its reader. Every byte read is checked against `text`.
 * This process keeps the write end too, as a later command of a script would.
 */
export function piped(
  argv,
  text,
  { nonBlocking, capacity, ends = openPipe(), before = "", args = [text], ...options } = {},
) {
  const [read, write] = [ends.read.fd, ends.write.fd];
  const setNonBlocking = ends.write.setNonBlocking;
  const resize = (bytes) => libc.fcntl(write, F_SETPIPE_SZ, bytes);
  if (nonBlocking) setNonBlocking();
  if (capacity) resize(capacity);
  // As descriptor 3, because libuv would make descriptor 1 blocking.
  const run = launch(`${before}\nexec "$@" >&3 3>&-`, [...argv, ...args], {
    stdio: ["ignore", "ignore", "pipe", write],
    ...options,
  });
  const { child } = run;
  const check = checker(text);
  const over = () => child.exitCode !== null || child.signalCode !== null;
  let total = 0;

  /** Reads about this much more, or to the writer's end. Returns the total so far. */
  async function take(bytes, chunk = buffer.length) {
    const goal = total + bytes;
    for (let reads = 1; total < goal; reads++) {
      const ended = over();
      const ready = libc.poll(Int32Array.of(read, POLLIN), 1n, 20) > 0;
      if (ready)
        total = check(buffer.subarray(0, readSync(read, buffer, 0, Math.min(chunk, goal - total))));
      else if (ended) break;
      if (!ready || reads % 1024 === 0) await setImmediate();
    }
    return total;
  }

  const untilFull = () => until(() => isFull(write) || over(), "a full pipe");

  /** A writer may still be at work when its pipe fills. This waits until it is not. */
  async function untilBlocked() {
    await untilFull();
    await untilAtRest(child.pid);
  }

  /** Closes the read end, and resolves to how the writer ended. */
  async function leave() {
    ends.read.close();
    const { status, stderr } = await run.ended;
    return { status, stderr };
  }

  return {
    pid: child.pid,
    take,
    untilFull,
    untilBlocked,
    leave,
    resize,
    setNonBlocking,
    ended: run.ended,
    stderr: () => run.stderr,
    capacity: () => system.capacityOf(write),
    held: () => bytesHeld(libc, read),
    isNonBlocking: () => isNonBlocking(write),
    /** Pauses after each MiB. A busy machine only makes this reader slower still. */
    async takeSlowly(mebibytes) {
      for (let i = 0; i < mebibytes; i++) {
        await take(MiB);
        await delay(SLOW_READER_PAUSE_MS);
      }
    },
    /** Reads until stderr matches. */
    takeUntil: (pattern) =>
      until(async () => {
        await take(16 * MiB);
        if (over()) await run.ended;
        return pattern.test(run.stderr) || over();
      }, pattern),
    /** The share of a core that the writer comes down to while the reader is stalled; 1 if it never rests. */
    async stalledCpu() {
      await untilBlocked();
      // A compiler or collector may have work left, but not this many seconds of it. A spin never rests.
      const limit = system.cpuOf([child.pid]) + 3;
      while (system.cpuOf([child.pid]) < limit) {
        const start = system.cpuOf([child.pid]);
        await delay(100);
        const share = (system.cpuOf([child.pid]) - start) / 0.1;
        if (share < 0.02 && !system.isRunning([child.pid])) return share;
      }
      return 1;
    },
    async close() {
      run.stop();
      await leave();
      ends.write.close();
    },
  };
}

/** `piped`, closed when the tap test ends. */
export function reading(t, ...args) {
  const writer = piped(...args);
  t.teardown(writer.close);
  return writer;
}

export const QUIET_DEATH = { status: "SIGPIPE", stderr: "" };
export const BROKEN_PIPE = { status: 1, stderr: "yes: standard output: Broken pipe\n" };

/**
 * GNU yes ends in each of these ways, by where its write is when the peer closes. Linux raises no
 * SIGPIPE for a write that was already waiting for room in a Unix socket.
 */
export const SOCKET_ENDINGS =
  /^(SIGPIPE |1 yes: standard output: (Connection reset by peer|Broken pipe)\n)$/;
