// One run of a program, with this process as a reader that can read, stall or leave.
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { codeOf } from "../../shared/sys/errno.js";
import { CHANNELS } from "../process/channels.js";
import { Child, NEUTRAL_ENV } from "../process/child.js";
import { interruption, sharedScratch } from "../process/cleanup.js";
import { DISK_CAP, LOOSE_CAP, MEMORY_CAP } from "../process/limits.js";
import { system } from "../process/system/index.js";
import { isFull } from "../process/system/libc.js";
import { KEPT_BYTES, startCapture } from "./capture.js";

/** @import { Ending } from "../process/child.js" */
/** @import { Channel } from "../process/system/index.js" */
/** @import { Output } from "./capture.js" */

export const WRITE_COUNTER = "bench/probe/write-counter.js";

/** Seconds between samples. Each costs over a millisecond, so only a run's start gets the fine ones. */
const SAMPLING = { fine: 0.008, until: 0.4, coarse: 0.03 };
const POLL_MS = { reading: 2, stalled: 10 };
/** libuv makes a child's descriptors 0 to 2 blocking, so a non-blocking stdout goes by way of 3. */
const FROM_DESCRIPTOR_3 = ["/bin/sh", "-c", 'exec "$@" >&3 3>&-', "sh"];
/** Most that one step reads, so that a fast writer cannot keep the probe from its other duties. */
const MOST_PER_STEP = 4 * 2 ** 20;
/** Seconds of silence after which what the program left running is taken for a daemon. */
const ORPHAN_SILENCE = 1.5;
/** Of each end of stderr. */
const STDERR_KEPT = 32 * 1024;

const buffer = Buffer.alloc(256 * 1024);

/** @typedef {"pipe" | "non-blocking pipe" | "socket" | "terminal" | "file"} Destination */

/**
 * @typedef {object} Subject
 * @property {string[]} argv
 * @property {Destination} destination
 * @property {NodeJS.ProcessEnv} [env]
 * @property {string | undefined} [stdin] A file.
 * @property {boolean} [merged] As under `2>&1`.
 * @property {boolean} [readerGone] The reader has left before the program starts.
 * @property {boolean} [counted] It has the write counter preloaded.
 * @property {number} [memoryCap] Bytes.
 */

/**
 * Seconds and bytes. `offered`, `largest` (the biggest single write) and `turns` (of the event loop)
 * come from the write counter.
 * @typedef {Record<"time" | "delivered" | "memory" | "offered" | "largest" | "turns", number>
 *   & { running: boolean, cpu: number | undefined }} Moment
 */

/**
 * All that a verdict may depend on.
 * @typedef {object} Recording
 * @property {Moment[]} history
 * @property {Output} output
 * @property {string} stderr
 * @property {(Ending & { time: number }) | undefined} end Undefined
 *   if it was still running.
 * @property {"memory" | "disk" | undefined} cap The bound at which it was stopped.
 * @property {number} peakBytes
 * @property {{ from: number, to: number, delivered: number }[]} stalls
 * @property {number | undefined} leftAt
 */

let serial = 0;

function openScratch() {
  const path = join(sharedScratch(), `session-${serial++}`);
  return { path, fd: openSync(path, "a+") };
}

/** @param {number} fd @param {number} position @param {number} length At most the buffer's. */
const readAt = (fd, position, length) =>
  buffer.subarray(0, readSync(fd, buffer, 0, length, position));

export class Session {
  /** @type {Moment[]} */
  history = [];
  /** @type {Moment} */
  now = {
    time: 0,
    delivered: 0,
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
  /** When the last byte came, or the reader came back for more. */
  lastRead = 0;
  stalled = false;
  /** @type {(() => void) | undefined} */
  onSample;
  /** @type {(() => boolean) | undefined} While true, every wait returns at once. */
  cutShort;
  #start = performance.now();
  #capture = startCapture();
  #delivered = 0;
  #lastAlive = 0;
  #overDisk = false;
  #channel;
  #files;

  /**
   * @param {Subject} subject
   * @param {Channel | undefined} channel
   */
  constructor(subject, channel) {
    const { argv, destination, env = NEUTRAL_ENV, merged, counted } = subject;
    this.#channel = channel;
    // stderr is a file, so that it never holds the program up, and /dev/stderr can be opened.
    this.#files = { stdout: openScratch(), stderr: openScratch(), counts: openScratch() };
    if (subject.readerGone) this.leave();
    const stdout = channel?.write.fd ?? this.#files.stdout.fd;
    const stdin = subject.stdin === undefined ? undefined : openSync(subject.stdin, "r");
    const nonBlocking = destination === "non-blocking pipe";
    if (nonBlocking) channel?.write.setNonBlocking();
    this.child = new Child(nonBlocking ? [...FROM_DESCRIPTOR_3, ...argv] : argv, {
      stdin,
      ...(nonBlocking ? { third: stdout } : { stdout }),
      stderr: merged ? stdout : this.#files.stderr.fd,
      cap: subject.memoryCap ? { ...LOOSE_CAP, bytes: subject.memoryCap } : MEMORY_CAP,
      env: counted ? { ...env, YES_PORTS_COUNTS: this.#files.counts.path } : env,
      keepOrphans: true,
    });
    if (stdin !== undefined) closeSync(stdin);
    if (!subject.readerGone) channel?.read.setNonBlocking();
  }

  get #time() {
    return (performance.now() - this.#start) / 1000;
  }

  /** Needs FFI. */
  get isFull() {
    return this.#channel !== undefined && isFull(this.#channel.write.fd);
  }

  /** @param {number} most @returns {number} The bytes read. */
  #read(most) {
    const before = this.#delivered;
    if (!this.#channel) this.#delivered = fstatSync(this.#files.stdout.fd).size;
    try {
      while (this.#channel && this.leftAt === undefined && this.#delivered - before < most) {
        const length = Math.min(buffer.length, most - (this.#delivered - before));
        const count = readSync(this.#channel.read.fd, buffer, 0, length, null);
        if (count === 0) break;
        this.#capture.add(buffer.subarray(0, count));
        this.#delivered += count;
      }
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    if (this.#delivered > before) this.lastRead = this.#time;
    return this.#delivered - before;
  }

  #sample() {
    const counts = new Float64Array(3);
    readSync(this.#files.counts.fd, counts, 0, counts.byteLength, 0);
    const [offered = 0, largest = 0, turns = 0] = counts;
    const { child } = this;
    // Read before the list of processes, so that none that it has started can be missed.
    const { ended } = child;
    const pids = child.pids();
    const memory = child.memory(pids);
    const time = this.#time;
    const before = this.now;
    this.now = {
      time,
      delivered: this.#delivered,
      memory: memory ?? this.now.memory,
      running: system.isRunning(pids),
      cpu: system.cpuOf(pids),
      offered,
      largest,
      turns,
    };
    this.history.push(this.now);

    const written = Math.max(
      fstatSync(this.#files.stderr.fd).size,
      system.diskOf(pids)?.written ?? 0,
    );
    if (written > DISK_CAP) {
      this.#overDisk = true;
      child.kill();
    }
    // With the reader gone there is no output to go by, so any work counts.
    const working = this.now.running || this.now.cpu !== before.cpu;
    if (!ended || (this.leftAt !== undefined && working)) this.#lastAlive = time;
    const silence = time - Math.max(this.lastRead, this.#lastAlive);
    const onlyDaemons = (!this.stalled || this.leftAt !== undefined) && silence > ORPHAN_SILENCE;
    if (ended && (memory === undefined || onlyDaemons)) this.end ??= { ...ended, time };
    this.onSample?.();
  }

  /**
   * Goes on until the program has ended and there is nothing to read, the time is up, or `done`.
   * @param {number} perStep The most to read every few milliseconds; 0 is a stall.
   * @param {number} seconds
   * @param {() => boolean} [done]
   * @returns {Promise<boolean>} Whether `done` ended it.
   */
  async #spend(perStep, seconds, done) {
    const deadline = this.#time + seconds;
    for (;;) {
      interruption.throwIfAborted();
      const over = this.end !== undefined;
      const count = this.#read(perStep);
      const period = this.now.time < SAMPLING.until ? SAMPLING.fine : SAMPLING.coarse;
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

  /** Up to date, unlike `now`, which is the last sample. */
  get delivered() {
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

  #readStderr() {
    const { fd } = this.#files.stderr;
    const { size } = fstatSync(fd);
    if (size <= 2 * STDERR_KEPT) return `${readAt(fd, 0, size)}`;
    return `${readAt(fd, 0, STDERR_KEPT)}\n${readAt(fd, size - STDERR_KEPT, STDERR_KEPT)}`;
  }

  /** @returns {Output} */
  #readOutput() {
    if (this.#channel) return this.#capture.result();
    const { fd } = this.#files.stdout;
    const { size } = fstatSync(fd);
    const capture = startCapture();
    // Of output that was stopped at an arbitrary point, only the start can be compared.
    const length = this.end ? size : Math.min(size, KEPT_BYTES);
    for (let at = 0; at < length; at += buffer.length) capture.add(readAt(fd, at, buffer.length));
    return { ...capture.result(), bytes: size };
  }

  /**
   * @param {Subject} subject
   * @param {(session: Session) => Promise<unknown>} reader
   * @returns {Promise<Recording>}
   */
  static async record(subject, reader) {
    const { destination } = subject;
    const kind = destination === "non-blocking pipe" ? "pipe" : destination;
    const channel = kind === "file" ? undefined : await CHANNELS[kind]();
    const session = new Session(subject, channel);
    const { child } = session;
    try {
      await reader(session);
      session.#sample();
      const { history, stalls, leftAt, end } = session;
      await child.stop();
      const cap = child.capped ? "memory" : session.#overDisk ? "disk" : undefined;
      return {
        history,
        stalls,
        leftAt,
        end: cap ? undefined : end,
        cap,
        peakBytes: child.peakBytes,
        output: session.#readOutput(),
        stderr: session.#readStderr(),
      };
    } finally {
      await child.stop();
      channel?.read.close();
      channel?.write.close();
      for (const { fd, path } of Object.values(session.#files)) {
        closeSync(fd);
        rmSync(path, { force: true });
      }
    }
  }
}
