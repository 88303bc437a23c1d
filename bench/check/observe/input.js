// Makes the runs whose stdin is a pipe or a socket, as a parent process would give it.
import { createReadStream, fstatSync, futimesSync, readSync, statSync, writeSync } from "node:fs";
import { codeOf } from "../../../shared/sys/errno.js";
import { bytesHeld } from "../../../shared/sys/libc.js";
import { itemAt } from "../../base/lists.js";
import { openScratchFile } from "../../probe/scratch-file.js";
import { Session } from "../../probe/session.js";
import { withChannel } from "../../process/channels.js";
import { libc } from "../../process/system/libc.js";
import { enoughOf } from "../profile.js";
import { isOverdue, patientReader } from "./readers.js";

/** @import { Channel } from "../../process/system/index.js" */
/** @import { Feed, Route } from "../plan.js" */
/** @import { Profile } from "../profile.js" */
/** @import { Run } from "../observed.js" */
/** @import { Command } from "../../probe/reference.js" */

/** This many small pieces are each read by themselves. More would only cost time. */
const SMALL_PIECES = 24;
/** The rest of the input is read from its file in chunks of this size, which is odd so that it splits characters too. */
const CHUNK = 983_057;
/** The seconds that a command is given to start, to take a piece, to answer, and at most to become idle. */
const WAIT = { start: 0.05, piece: 0.004, answer: 0.35, idle: 1 };
/** The input pauses after the whole lines within this many bytes, so that the command has time to answer them. */
const FIRST_BYTES = 1500;
/** The first few lines come one at a time, as answers to prompts do. */
const SINGLE_LINES = 4;

/**
 * Chooses where to cut the input: inside characters, lines and CRLFs, and after the first lines.
 * @param {Buffer} start The start of the input.
 * @returns {{ cuts: number[], pause: number }} Offsets.
 */
export function cutsIn(start) {
  const pause = start.lastIndexOf(0x0a, FIRST_BYTES) + 1;
  const cuts = new Set([1, 2, 7, start.indexOf("\r\n") + 1, start.indexOf(0x0a), pause]);
  for (let i = 0, at = 0; i < SINGLE_LINES; i++) {
    at = start.indexOf(0x0a, at) + 1;
    cuts.add(at);
  }
  for (const share of [0.25, 0.5, 0.75]) {
    const at = Math.floor(share * start.length);
    cuts.add(at).add(at + 1);
  }
  for (let at = 0; at < start.length && cuts.size < SMALL_PIECES; at++) {
    if ((itemAt(start, at) & 0xc0) === 0x80) cuts.add(at);
  }
  return {
    cuts: [...cuts].filter((at) => at > 0 && at < start.length).sort((a, b) => a - b),
    pause,
  };
}

/** Writes to the command's stdin, and reads its output meanwhile. */
class Feeder {
  sent = 0;

  /** @param {Session} session @param {Channel} channel @param {Profile} profile */
  constructor(session, channel, profile) {
    this.session = session;
    this.channel = channel;
    this.profile = profile;
    channel.write.setNonBlocking();
  }

  /** The bytes that the command has not taken yet. Without FFI they count as taken. */
  get waiting() {
    return (libc && bytesHeld(libc, this.channel.read.fd)) || 0;
  }

  get isOver() {
    const { session, profile } = this;
    const isStuck = isOverdue(session, profile, session.lastRead, profile.seconds);
    return session.end !== undefined || isStuck || session.delivered > enoughOf(profile);
  }

  /** @param {number} least Seconds. After them, it waits until the command has taken what there is, and is idle. */
  async settle(least) {
    await this.session.read(least);
    await this.session.read(WAIT.idle, () => !this.session.now.running && this.waiting === 0);
  }

  /** @param {Buffer} bytes */
  async send(bytes) {
    const before = this.sent;
    await this.session.read(Infinity, () => {
      try {
        this.sent += writeSync(this.channel.write.fd, bytes, this.sent - before);
        this.session.lastRead = this.session.now.time;
      } catch (error) {
        if (codeOf(error) !== "EAGAIN") throw error;
      }
      return this.sent - before === bytes.length || this.isOver;
    });
  }

  /** @param {string} path @param {Feed} feed */
  async feed(path, { pace, delay }) {
    if (delay) {
      await this.settle(WAIT.start);
      await this.session.read(delay);
    }
    for await (const chunk of createReadStream(path, { highWaterMark: CHUNK })) {
      const { cuts, pause } =
        pace === "in pieces" && this.sent === 0 ? cutsIn(chunk) : { cuts: [], pause: -1 };
      for (const [i, to] of [...cuts, chunk.length].entries()) {
        if (this.isOver) return;
        await this.send(chunk.subarray(cuts[i - 1] ?? 0, to));
        if (i < cuts.length || to === pause)
          await this.settle(to === pause ? WAIT.answer : WAIT.piece);
      }
    }
    if (pace === "in a burst") await this.holdOpen();
  }

  /** Waits until the command has printed everything, or has had its usual time and gone quiet. */
  holdOpen() {
    const { session, profile } = this;
    const usual = profile.ends ? profile.seconds : 0;
    return session.read(Infinity, () => {
      const { time, running } = session.now;
      const isQuiet = !running && time > Math.max(usual, session.lastRead) + WAIT.answer;
      return isQuiet || session.delivered >= profile.bytes || this.isOver;
    });
  }
}

/**
 * Runs the command into a file or on a terminal, and feeds it its input if it has any.
 * @param {Command} command
 * @param {Profile} profile
 * @param {Route} route
 * @param {Feed} feed
 * @returns {Promise<Run>}
 */
export const recordFed = ({ stdin: path, ...command }, profile, route, feed) =>
  withChannel(feed.through === "socket" ? "socket" : "pipe", async (channel) => {
    const nonBlockingStdin = feed.through === "non-blocking pipe";
    if (nonBlockingStdin) channel.read.setNonBlocking();
    const stdin = path === undefined ? undefined : channel.read.fd;
    /** @type {Pick<Run, "answered" | "tookInput">} */
    const seen = {};
    const recording = await Session.record(
      { ...command, ...route, stdin, nonBlockingStdin },
      async (session) => {
        const feeder = new Feeder(session, channel, profile);
        if (path !== undefined) await feeder.feed(path, feed);
        if (path !== undefined && feed.pace === "in a burst" && !session.end)
          seen.answered = session.delivered;
        channel.write.close();
        const readTo = patientReader(session, {
          ...profile,
          silence: profile.ends ? profile.seconds : profile.silence,
        });
        if (route.destination !== "terminal") await readTo(enoughOf(profile));
        // A terminal is slow, so the usual output is waited for. After that, a watch mode may never end.
        else if (!profile.ends || (await readTo(profile.bytes))) {
          const from = session.now.time;
          await session.read(
            Infinity,
            () =>
              session.delivered > enoughOf(profile) ||
              isOverdue(session, profile, from, profile.ends ? profile.seconds : 0),
          );
        }
        if (path !== undefined) seen.tookInput = feeder.sent > feeder.waiting;
      },
    );
    return { ...recording, ...seen };
  });

/**
 * Gives the command all its input through a pipe, because `tail -f` rightly outlives a file. If it has
 * taken that by the timeout, it is watched for twice as long again, to see whether it only pauses.
 * @param {Command} command
 * @param {Profile} profile
 * @param {number} timeout
 * @returns {Promise<Run>}
 */
export const recordEndedInput = ({ stdin: path = "", ...command }, profile, timeout) =>
  withChannel("pipe", async (channel) => {
    const { size } = statSync(path);
    // A read of an empty pipe leaves no trace, but a read of an empty file sets its time of access.
    const empty = openScratchFile();
    futimesSync(empty.fd, 0, 0);
    const stdin = size > 0 ? channel.read.fd : empty.path;
    let tookAll = false;
    const subject = { ...command, stdin, destination: /** @type {const} */ ("file") };
    const recording = await Session.record(subject, async (session) => {
      const feeder = new Feeder(session, channel, { ...profile, ends: true });
      await feeder.feed(path, { through: "pipe", pace: "at once" });
      channel.write.close();
      await session.read(timeout - session.now.time);
      const isDrained = feeder.sent === size && readSync(channel.read.fd, Buffer.alloc(1)) === 0;
      tookAll = size > 0 ? isDrained : fstatSync(empty.fd).atimeMs > 0;
      const { delivered, aside } = session.now;
      const printsMore = () => session.now.delivered + session.now.aside > delivered + aside;
      if (tookAll) await session.read(2 * timeout, printsMore);
    }).finally(empty.remove);
    return { ...recording, tookAll };
  });

/**
 * Gives the command a stdin that stays open and silent. If the command outlasts its usual time,
 * stdin is closed, to see whether that is what it was waiting for.
 * @param {Command} command
 * @param {Profile} profile
 * @returns {Promise<Run>}
 */
export const recordSilentInput = (command, profile) =>
  withChannel("pipe", async ({ read, write }) => {
    /** @type {Pick<Run, "closedAt">} */
    const seen = {};
    const recording = await Session.record(
      { ...command, destination: "file", stdin: read.fd },
      async (session) => {
        /** @param {number} from */
        const wait = (from) =>
          session.read(Infinity, () => isOverdue(session, profile, from, profile.seconds));
        await wait(0);
        if (session.end) return;
        seen.closedAt = session.now.time;
        write.close();
        await wait(seen.closedAt);
      },
    );
    return { ...recording, ...seen };
  });
