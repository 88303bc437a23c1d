// The runs whose input comes through a pipe: late, and in odd pieces that split characters.

import { createReadStream, writeSync } from "node:fs";
import { codeOf } from "../../shared/sys/errno.js";
import { bytesHeld } from "../../shared/sys/libc.js";
import { itemAt } from "../base/lists.js";
import { Session } from "../probe/session.js";
import { withChannel } from "../process/channels.js";
import { libc } from "../process/system/libc.js";
import { enoughOf, isOverdue, patientReader } from "./readers.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Channel } from "../process/system/index.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Command, Route } from "./readers.js" */

/** Small pieces, each read by itself. More would only cost time. */
const SMALL_PIECES = 24;
/** The rest goes in pieces of this size, which is odd too. */
const PIECE = 61_441;
/** Seconds that a command is given to come to its first read, and then to answer its first lines. */
const WAIT = { start: 0.25, answer: 0.35, piece: 0.004, most: 1 };
/** The lines before the pause, so that a filter has something to pass on, in less than its buffer. */
const FIRST_BYTES = 1500;

/**
 * @param {Buffer} start Of the input.
 * @returns {{ cuts: number[], pause: number }} Offsets: inside characters, lines and CRLFs, and after the first lines.
 */
export function cutsIn(start) {
  const pause = start.lastIndexOf(0x0a, FIRST_BYTES) + 1;
  const cuts = new Set([1, 2, 7, start.indexOf("\r\n") + 1, start.indexOf(0x0a), pause]);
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

/**
 * @param {Session} session
 * @param {Channel} pipe
 * @param {string} path
 * @param {() => boolean} isStuck
 * @returns {Promise<number>} The bytes that it had printed by the pause after its first lines.
 */
async function feed(session, { read, write }, path, isStuck) {
  /** @param {number} least Waits until it has taken what there is, and is idle. */
  async function settle(least) {
    await session.read(least);
    await session.read(
      WAIT.most,
      () => !session.now.running && !(libc && bytesHeld(libc, read.fd)),
    );
  }
  /** @param {Buffer} bytes */
  async function send(bytes) {
    let sent = 0;
    await session.read(Infinity, () => {
      try {
        const count = writeSync(write.fd, bytes, sent);
        sent += count;
        session.lastRead = session.now.time;
      } catch (error) {
        if (codeOf(error) !== "EAGAIN") throw error;
      }
      return sent === bytes.length || isStuck();
    });
  }

  write.setNonBlocking();
  await settle(WAIT.start);
  let [answered, isFirst] = [0, true];
  for await (const chunk of createReadStream(path, { highWaterMark: 16 * PIECE })) {
    const { cuts, pause } = isFirst ? cutsIn(chunk) : { cuts: [], pause: -1 };
    isFirst = false;
    for (const [i, to] of [...cuts, chunk.length].entries()) {
      if (session.end || isStuck()) return answered;
      await send(chunk.subarray(cuts[i - 1] ?? 0, to));
      if (i < cuts.length || to === pause) await settle(to === pause ? WAIT.answer : WAIT.piece);
      if (to === pause) answered = session.delivered;
    }
  }
  return answered;
}

/**
 * Into a file, or on a terminal. With no input to give, it only reads.
 * @param {Command} command
 * @param {Profile} profile
 * @param {Route} route
 * @returns {Promise<Recording & { answered: number }>}
 */
export const recordSlowInput = ({ stdin: path, ...command }, profile, route) =>
  // splice(2) holds a pipe's lock while it waits for a terminal, and our next write would wait for ever.
  withChannel(route.destination === "terminal" ? "socket" : "pipe", async (pipe) => {
    let answered = 0;
    const stdin = path === undefined ? undefined : pipe.read.fd;
    const recording = await Session.record({ ...command, ...route, stdin }, async (session) => {
      const isStuck = () => isOverdue(session, profile, session.lastRead, profile.seconds);
      if (path !== undefined) answered = await feed(session, pipe, path, isStuck);
      pipe.write.close();
      // On a terminal, a pager or a watch mode may never end.
      const from = session.now.time;
      if (route.destination === "terminal")
        return session.read(
          Infinity,
          () =>
            session.delivered > enoughOf(profile) ||
            isOverdue(session, profile, from, profile.ends ? profile.seconds : 0),
        );
      return patientReader(session, profile)(enoughOf(profile));
    });
    return { ...recording, answered };
  });
