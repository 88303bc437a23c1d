// A session is one run of a program, with this process as a reader that can read, stall or leave.
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { codeOf } from "../../shared/sys/errno.js";
import { CHANNELS } from "../process/channels.js";
import { Child, NEUTRAL_ENV } from "../process/child.js";
import { interruption, sharedScratch } from "../process/cleanup.js";
import { whyFull } from "../process/disk.js";
import { DISK_CAP, LOOSE_CAP, MEMORY_CAP } from "../process/limits.js";
import { system } from "../process/system/index.js";
import { bytesIn, enlargePipe, isFull, isNonBlocking } from "../process/system/libc.js";
import { startCapture } from "./capture.js";
import { openScratchFile } from "./scratch-file.js";

/** @import { Ending } from "../process/child.js" */
/** @import { Channel } from "../process/system/index.js" */
/** @import { Output } from "./capture.js" */

export const WRITE_COUNTER = "bench/probe/write-counter.js";

/** The seconds between samples. A sample costs over a millisecond, so only a run's start is sampled
 * finely, and a program that sleeps through a stall or a long silence is sampled seldom. */
const SAMPLING = { fine: 0.008, until: 0.4, coarse: 0.03, idle: 0.09, quietAfter: 1 };
const POLL_MS = { reading: 2, stalled: 15 };
/** libuv makes a child's descriptors 0 to 2 blocking, so a non-blocking one is passed as 3, and a shell moves it. */
const FROM_DESCRIPTOR_3 = {
  stdin: ["/bin/sh", "-c", 'exec "$@" <&3 3<&-', "sh"],
  stdout: ["/bin/sh", "-c", 'exec "$@" >&3 3>&-', "sh"],
};
/** One step reads at most this much, so that a fast writer cannot keep the probe from its other duties. */
const MOST_PER_STEP = 4 * 2 ** 20;
/** A process that the program left running may hold the output in silence for this many seconds,
 * according to whether it is idle, it is busy, or the reader has left. */
const ORPHAN_SILENCE = { idle: 2, busy: 6, unread: 1.2 };
/** A page of memory is the least that a pipe can hold. */
export const PAGE = 4096;

const buffer = Buffer.alloc(256 * 1024);

/** @typedef {"pipe" | "non-blocking pipe" | "socket" | "terminal" | "file" | "full disk"} Destination */

/**
 * @typedef {object} Subject
 * @property {string[]} argv
 * @property {Destination} destination
 * @property {"stdout" | "stderr" | "both"} [watched] The output that goes there. The rest goes into a file,
 *   which never holds the program up.
 * @property {NodeJS.ProcessEnv} [env]
 * @property {string | number | undefined} [stdin] A file, or a descriptor.
 * @property {boolean} [nonBlockingStdin] The descriptor `stdin` is non-blocking, and must stay so.
 * @property {boolean} [roomy] The pipe is made as large as the system allows, so that it seldom fills.
 * @property {boolean} [nearlyFull] The pipe has one page of room left when the program starts.
 * @property {boolean} [readerGone] The reader has left before the program starts.
 * @property {boolean} [counted] The program has the write counter preloaded.
 * @property {number} [memoryCap] Bytes.
 */

/**
 * A sample of the program, in seconds and bytes. `delivered` counts the watched output, and `aside` the other. `offered`,
 * `largest` (the biggest single write), `turns` (of the event loop) and `inCall` (the size of a write
 * that has not returned) come from the write counter.
 * @typedef {Record<"time" | "delivered" | "aside" | "memory" | "offered" | "largest" | "turns", number>
 *   & { running: boolean, cpu: number | undefined, inCall?: number }} Moment
 */

/**
 * Everything about a run that a verdict may depend on.
 * @typedef {object} Recording
 * @property {Moment[]} history
 * @property {Output} output Its stdout, or both outputs.
 * @property {Output} errors Its stderr.
 * @property {(Ending & { time: number, heldOpen: boolean }) | undefined} end Undefined if it was still
 *   running. `heldOpen` is true if something that it started still had the output open.
 * @property {"memory" | "disk" | undefined} cap The bound at which it was stopped.
 * @property {number} peakBytes
 * @property {{ from: number, to: number, delivered: number }[]} stalls
 * @property {number | undefined} leftAt
 * @property {number} filler Bytes that were in the pipe beforehand.
 * @property {boolean | undefined} [leftNonBlocking] True if the program left the descriptor non-blocking.
 * @property {string | undefined} [spoilt] The reason why this run says nothing about the program, such as a full disk.
 */

/** @param {Channel} channel @returns {number} The number of bytes that were left in the pipe. */
function fillButOnePage({ read, write }) {
  const page = Buffer.alloc(PAGE);
  let held = 0;
  write.setNonBlocking();
  try {
    for (;;) held += writeSync(write.fd, page);
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
  }
  write.setNonBlocking(false);
  return held - readSync(read.fd, page);
}

export class Session {
  /** @type {Moment[]} */
  history = [];
  /** @type {Moment} */
  now = {
    time: 0,
    delivered: 0,
    aside: 0,
    memory: 0,
    offered: 0,
    largest: 0,
    turns: 0,
    running: true,
    cpu: 0,
  };
  /** @type {Recording["stalls"]} */
  stalls = [];
  /** @type {Recording["leftAt"]} */
  leftAt;
  /** @type {Recording["end"]} */
  end;
  /** The time at which the last byte came, or the reader came back from a stall. */
  lastRead = 0;
  stalled = false;
  /** @type {(() => void) | undefined} */
  onSample;
  /** @type {(() => boolean) | undefined} While this returns true, every wait returns at once. */
  cutShort;
  #start = performance.now();
  #capture = startCapture();
  #delivered = 0;
  #filler = 0;
  #skipped = 0;
  #atEnd = false;
  #lastAlive = 0;
  /** @type {{ time: number, nonBlocking: boolean | undefined } | undefined} The exit of the first process. */
  #exit;
  #isHeldBy;
  #overDisk = false;
  #channel;
  #files;

  /**
   * @param {Subject} subject
   * @param {Channel | undefined} channel
   */
  constructor(subject, channel) {
    const { argv, destination, env = NEUTRAL_ENV, watched = "stdout", counted } = subject;
    this.#channel = channel;
    this.#files = {
      watched: openScratchFile(),
      aside: openScratchFile(),
      counts: openScratchFile(),
    };
    if (channel && subject.nearlyFull) this.#filler = fillButOnePage(channel);
    if (channel && subject.roomy) enlargePipe(channel.write.fd);
    if (subject.readerGone) this.leave();
    const full = destination === "full disk" ? openSync("/dev/full", "w") : undefined;
    const target = channel?.write.fd ?? full ?? this.#files.watched.fd;
    this.#isHeldBy = system.holderTest(target);
    const stdin = typeof subject.stdin === "string" ? openSync(subject.stdin, "r") : subject.stdin;
    const nonBlocking = destination === "non-blocking pipe";
    if (nonBlocking) channel?.write.setNonBlocking();
    const stdout = watched === "stderr" ? this.#files.aside.fd : target;
    const moved = nonBlocking ? "stdout" : subject.nonBlockingStdin ? "stdin" : undefined;
    const descriptors = { stdin, stdout };
    this.child = new Child(moved ? [...FROM_DESCRIPTOR_3[moved], ...argv] : argv, {
      ...descriptors,
      ...(moved && { [moved]: undefined, third: descriptors[moved] }),
      stderr: watched === "stdout" ? this.#files.aside.fd : target,
      cap: subject.memoryCap ? { ...LOOSE_CAP, bytes: subject.memoryCap } : MEMORY_CAP,
      env: counted ? { ...env, YES_PORTS_COUNTS: this.#files.counts.path } : env,
      keepOrphans: true,
    });
    if (stdin !== undefined && stdin !== subject.stdin) closeSync(stdin);
    if (full !== undefined) closeSync(full);
    if (!subject.readerGone) channel?.read.setNonBlocking();
  }

  get #time() {
    return (performance.now() - this.#start) / 1000;
  }

  /** True if a write would have to wait. This is always false without FFI. */
  get isFull() {
    return this.#channel !== undefined && !this.#exit && isFull(this.#channel.write.fd);
  }

  /** What the kernel says of the pipe now. It is undefined without FFI, or once both ends are closed. */
  get pipe() {
    const end =
      this.leftAt === undefined ? this.#channel?.read : !this.#exit && this.#channel?.write;
    const capacity = end && system.capacityOf(end.fd);
    return end && capacity ? { held: bytesIn(end.fd), capacity } : undefined;
  }

  /** @param {number} most @returns {number} The bytes read. */
  #read(most) {
    const before = this.#delivered + this.#skipped;
    const taken = () => this.#delivered + this.#skipped - before;
    if (!this.#channel) this.#delivered = this.#files.watched.size();
    try {
      while (this.#channel && this.leftAt === undefined && taken() < most) {
        const count = readSync(
          this.#channel.read.fd,
          buffer,
          0,
          Math.min(buffer.length, most - taken()),
          null,
        );
        this.#atEnd ||= count === 0;
        if (count === 0) break;
        const skip = Math.min(count, this.#filler - this.#skipped);
        this.#capture.add(buffer.subarray(skip, count));
        this.#skipped += skip;
        this.#delivered += count - skip;
      }
    } catch (error) {
      // A terminal gives EIO when its last writer has closed it.
      if (codeOf(error) === "EIO") this.#atEnd = true;
      else if (codeOf(error) !== "EAGAIN") throw error;
    }
    if (taken() !== 0) this.lastRead = this.#time;
    return Math.abs(taken());
  }

  /**
   * The program has ended once nothing that it started holds its output, or that has gone silent.
   * @param {Ending} ended The ending of its first process.
   * @param {number[]} pids The processes that are left.
   */
  #awaitOrphans(ended, pids) {
    const { time, running } = this.now;
    if (!this.#exit) {
      this.#exit = { time, nonBlocking: this.#channel && isNonBlocking(this.#channel.write.fd) };
      this.#lastAlive = time;
      // Our own copy of the write end would keep the reader from seeing the end of the stream.
      this.#channel?.write.close();
    }
    const gone = this.leftAt !== undefined;
    const held = pids.length > 0 && this.#isHeldBy(pids);
    const heldOpen = this.#channel && !gone && !this.stalled ? !this.#atEnd : held;
    // With the reader gone there is no output to go by, so any work counts.
    const working = running || this.now.cpu !== this.history.at(-2)?.cpu;
    if (held && gone && working) this.#lastAlive = time;
    const last = Math.max(this.#lastAlive, gone ? 0 : this.lastRead);
    const silent = time - last > ORPHAN_SILENCE[gone ? "unread" : running ? "busy" : "idle"];
    if (!heldOpen || (silent && (gone || !this.stalled)))
      this.end ??= { ...ended, time: last, heldOpen };
  }

  #sample() {
    const counts = new Float64Array(4);
    readSync(this.#files.counts.fd, counts, 0, counts.byteLength, 0);
    const [offered = 0, largest = 0, turns = 0, inCall = 0] = counts;
    const { child } = this;
    // The ending is read before the list of processes, so that no process that the program started is missed.
    const { ended } = child;
    const pids = child.pids();
    const memory = child.memory(pids);
    const time = this.#time;
    this.now = {
      time,
      delivered: this.#delivered,
      aside: this.#files.aside.size(),
      memory: memory ?? this.now.memory,
      // On a busy machine an exit can be reported late, and the dead process must not pass for a sleeping one.
      running: system.isRunning(pids) || (!ended && memory === undefined),
      cpu: system.cpuOf(pids),
      offered,
      largest,
      turns,
      inCall,
    };
    this.history.push(this.now);

    const written = Math.max(this.now.aside, system.diskOf(pids)?.written ?? 0);
    if (written > DISK_CAP) {
      this.#overDisk = true;
      child.kill();
    }
    if (ended) this.#awaitOrphans(ended, memory === undefined ? [] : pids);
    this.onSample?.();
  }

  /**
   * Goes on until the program has ended and there is nothing to read, the time is up, or `done`.
   * @param {number} perStep The most to read every few milliseconds; 0 is a stall.
   * @param {number} seconds
   * @param {() => boolean} [done]
   * @returns {Promise<boolean>} True if `done` ended the wait.
   */
  async #spend(perStep, seconds, done) {
    const deadline = this.#time + seconds;
    for (;;) {
      interruption.throwIfAborted();
      const over = this.end !== undefined;
      const count = this.#read(perStep);
      const isQuiet = this.stalled || this.#time - this.lastRead > SAMPLING.quietAfter;
      const asleep = isQuiet && this.history.slice(-4).every(({ running }) => !running);
      const period = SAMPLING[this.now.time < SAMPLING.until ? "fine" : asleep ? "idle" : "coarse"];
      if (over && count === 0) {
        this.#sample();
        return done?.() ?? false;
      }
      if (this.#time - this.now.time >= period || (count > 0 && this.now.delivered === 0))
        this.#sample();
      if (done?.()) return true;
      if (this.#time >= deadline || this.cutShort?.()) return false;
      // A timer between reads would hold a fast writer to one pipeful a millisecond.
      const flowing =
        this.#channel && perStep >= MOST_PER_STEP && this.#time - this.lastRead < 0.001;
      await (flowing ? setImmediate() : delay(this.stalled ? POLL_MS.stalled : POLL_MS.reading));
    }
  }

  /** The bytes read so far. This is up to date, whereas `now` is the last sample. */
  get delivered() {
    return this.#delivered;
  }

  /** Takes what has been written so far, without waiting or sampling, and returns the total. */
  poll() {
    this.#read(MOST_PER_STEP);
    return this.#delivered;
  }

  /** @param {number} seconds @param {() => boolean} [done] @param {number} [perStep] For a slow reader. */
  read(seconds, done, perStep = MOST_PER_STEP) {
    return this.#spend(perStep, seconds, done);
  }

  /** @param {number} seconds @param {() => boolean} [done] */
  async stall(seconds, done) {
    const from = this.#time;
    this.stalled = true;
    const result = await this.#spend(0, seconds, done);
    this.stalled = false;
    this.lastRead = this.#time;
    this.stalls.push({ from, to: this.lastRead, delivered: this.#delivered });
    return result;
  }

  leave() {
    this.#channel?.read.close();
    this.leftAt ??= this.#time;
  }

  /**
   * @param {Subject} subject
   * @param {(session: Session) => Promise<unknown>} reader
   * @returns {Promise<Recording>}
   */
  static async record(subject, reader) {
    const { destination } = subject;
    const kind = destination === "non-blocking pipe" ? "pipe" : destination;
    const channel = kind === "file" || kind === "full disk" ? undefined : await CHANNELS[kind]();
    const session = new Session(subject, channel);
    const { child } = session;
    try {
      await reader(session);
      session.#sample();
      const { history, stalls, leftAt, end } = session;
      await child.stop();
      const cap = child.capped ? "memory" : session.#overDisk ? "disk" : undefined;
      const watched = channel
        ? session.#capture.result()
        : session.#files.watched.capture(end !== undefined);
      const aside = session.#files.aside.capture(end !== undefined);
      const [output, errors] = subject.watched === "stderr" ? [aside, watched] : [watched, aside];
      return {
        history,
        stalls,
        leftAt,
        end: cap ? undefined : end,
        cap,
        peakBytes: child.peakBytes,
        output,
        errors,
        filler: session.#filler,
        leftNonBlocking: session.#exit?.nonBlocking,
        spoilt: whyFull(sharedScratch()),
      };
    } finally {
      await child.stop();
      channel?.read.close();
      channel?.write.close();
      for (const file of Object.values(session.#files)) file.remove();
    }
  }
}
