// What to do about each finding. docs/check.md has more, and the tests try each on its fault.

/** @import { Kind } from "../process/commands.js" */
/** @import { FindingName } from "./findings.js" */
/** @import { CheckReport } from "./schema.js" */

/** @type {Record<Kind, string>} */
const REGISTER = {
  node: "node --import yes-ports/register",
  deno: "deno run --preload npm:yes-ports/register",
  bun: "bun --preload yes-ports/register",
};

const LIBRARY = 'Write with stdout.write from "yes-ports/stdout"';

/** @type {Record<FindingName, string>} For a fault in console or process.stdout, without register. */
const IN_STREAMS = {
  "cut-output":
    "set process.exitCode instead of calling process.exit, which throws queued output away",
  "wrong-bytes": "never refill a buffer that a stream may still hold",
  "crash-on-close":
    'exit on EPIPE and ECONNRESET in process.stdout.on("error"); try/catch cannot catch an event',
  "ignores-close": 'exit in process.stdout.on("error"), and let the event loop run between writes',
  "unbounded-memory": 'wait for "drain" whenever process.stdout.write returns false',
  "busy-wait": 'wait for "drain" instead of polling',
  "fails-when-non-blocking": "",
  "out-of-order": "wait for stdout's write callback before writing to stderr",
};

/** @type {Record<FindingName, string>} For a fault in a program's own calls, in any language. */
const IN_GENERAL = {
  "cut-output":
    "Check the count that each write returns, write the rest, and flush before exiting.",
  "wrong-bytes":
    "After a short write, resume at the byte that its count gives, and keep the buffer unchanged until then.",
  "crash-on-close":
    "Treat EPIPE and ECONNRESET from a write as the end, and exit quietly; or give SIGPIPE its default action.",
  "ignores-close": "Check every write, and stop at the first that fails.",
  "unbounded-memory":
    "Produce more only when the last write has gone: use blocking writes, or bound the queue.",
  "busy-wait": "After EAGAIN, sleep, or wait in poll(2) for room, instead of retrying at once.",
  "fails-when-non-blocking": "After EAGAIN, sleep or wait in poll(2), then write the rest.",
  "out-of-order": "Flush stdout before writing to stderr.",
};

const IN_PYTHON =
  "Call signal.signal(signal.SIGPIPE, signal.SIG_DFL) at the start, and catch ConnectionResetError.";

/**
 * @param {CheckReport["experiments"][number]["findings"][number]} finding
 * @param {CheckReport["kind"]} kind
 */
export function cureFor({ name, registerCures, language = "", inFile }, kind) {
  if (kind && registerCures) {
    const byHand =
      IN_STREAMS[name] && ` Or, if it writes through process.stdout, ${IN_STREAMS[name]}.`;
    return `Run it as \`${REGISTER[kind]} ...\`, or import "yes-ports/register" first. That was tried here, and it cured this.${byHand}`;
  }
  if (inFile && kind !== "deno")
    return "It is wrong in a file too, so no reader is the cause: look at the program, or at --expect.";
  const general = name === "crash-on-close" && language === "python" ? IN_PYTHON : IN_GENERAL[name];
  if (kind) {
    const why = inFile
      ? ""
      : "register was tried, and does not cure this: the fault is in calls that it does not replace. ";
    return `${why}${LIBRARY}. Or by hand: ${general}`;
  }
  const ifJavaScript =
    language === "javascript" ? "Try NODE_OPTIONS='--import yes-ports/register'. Otherwise: " : "";
  return ifJavaScript + general;
}
