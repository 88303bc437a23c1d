// The control that shows whether a command's output follows the clock. Nothing holds its writes up,
// but its processes are stopped and continued, so that the run lasts as long as a stalled one.
import { closeSync, openSync } from "node:fs";
import { allowanceFor } from "../../probe/reference.js";
import { Session } from "../../probe/session.js";
import { system } from "../../process/system/index.js";
import { enoughOf } from "../profile.js";
import { patientReader } from "./readers.js";

/** @import { Recording } from "../../probe/session.js" */
/** @import { Route } from "../plan.js" */
/** @import { Profile } from "../profile.js" */
/** @import { Command } from "../../probe/reference.js" */

/** A quick command could end before a signal from here reached it, so it starts out stopped. */
const STOPPED = ["/bin/sh", "-c", 'kill -STOP $$; exec "$@"', "sh"];
/** After one long pause come this many short ones. Each is long enough for a test runner to call a step slow. */
const SHORT_PAUSES = { count: 8, seconds: 0.1 };
/** The command is watched without a break for at most this many milliseconds, so that Ctrl-C is still noticed. */
const SLICE_MS = 25;
/**
 * A run that had printed everything before it could be stopped is tried again, within these limits.
 * On a busy machine, most tries miss a command that prints for only a few milliseconds.
 */
const RETRIES = { most: 30, ms: 2500 };

/** @param {Session} session @param {"SIGSTOP" | "SIGCONT"} name */
function signal({ child }, name) {
  for (const target of child.targets) {
    try {
      process.kill(target, name);
    } catch {
      // That process has ended.
    }
  }
}

/**
 * Lets the command run until `isDue`, and leaves it stopped. A timer would be too slow for a command
 * that takes a millisecond, so this waits in a loop.
 * @param {Session} session
 * @param {() => boolean} isDue
 * @param {number} seconds The longest wait.
 */
async function runUntil(session, isDue, seconds) {
  const deadline = performance.now() + 1000 * seconds;
  for (let due = false; !due && !session.end && performance.now() < deadline; ) {
    const sliceEnd = performance.now() + SLICE_MS;
    signal(session, "SIGCONT");
    while (!due && performance.now() < sliceEnd) due = isDue();
    signal(session, "SIGSTOP");
    await session.read(0.001);
  }
}

/**
 * @param {Command} command
 * @param {Profile} profile The profile of the output that the route watches.
 * @param {object} how
 * @param {Route & { roomy?: boolean }} how.route
 * @param {number} how.seconds The length of the long pause.
 * @param {boolean} how.atInput True if the long pause comes at the first read, and not at the first write.
 * @returns {Promise<Recording>}
 */
export async function recordSlowMotion(command, profile, { route, seconds, atInput }) {
  const giveUpAt = performance.now() + RETRIES.ms;
  for (let tries = 1; ; tries++) {
    const stdin = command.stdin === undefined ? undefined : openSync(command.stdin, "r");
    const hasRead = () => atInput && stdin !== undefined && Boolean(system.offsetOf(stdin));
    let missed = false;
    const subject = { ...command, ...route, stdin, argv: [...STOPPED, ...command.argv] };
    const recording = await Session.record(subject, async (session) => {
      await session.read(allowanceFor(0), () => session.history.length > 0 && !session.now.running);
      await runUntil(
        session,
        () => session.poll() > 0 || hasRead(),
        2 * allowanceFor(profile.startUp),
      );
      const mayRetry = tries < RETRIES.most && performance.now() < giveUpAt;
      missed = session.poll() >= profile.bytes && mayRetry;
      if (!missed) await session.read(seconds);
      for (let i = 1; i <= SHORT_PAUSES.count && !missed && session.poll() < profile.bytes; i++) {
        const due = session.poll() + profile.bytes / SHORT_PAUSES.count;
        await runUntil(
          session,
          () => session.poll() > due,
          Math.max(profile.writing / SHORT_PAUSES.count, SLICE_MS / 1000),
        );
        await session.read(SHORT_PAUSES.seconds);
      }
      signal(session, "SIGCONT");
      await patientReader(session, profile)(enoughOf(profile));
    }).finally(() => stdin !== undefined && closeSync(stdin));
    if (!missed) return recording;
  }
}
