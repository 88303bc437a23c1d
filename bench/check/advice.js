// What to do about each finding. docs/check.md has more, and the tests try each on its fault.
import { code, paragraph } from "../report/document.js";
import { levelOf } from "./findings.js";

/** @import { Block } from "../report/document.js" */
/** @import { FindingName } from "./findings.js" */
/** @import { CheckReport } from "./schema.js" */

/** @typedef {CheckReport["experiments"][number]["findings"][number]} Described */

/** @type {Partial<Record<FindingName, string>>} For a fault in console or process.stdout, without register. */
const IN_STREAMS = {
  "cut-output":
    "set process.exitCode instead of calling process.exit, which throws queued output away",
  "wrong-bytes": "never refill a buffer that a stream may still hold",
  "crash-on-close":
    'exit on EPIPE and ECONNRESET in process.stdout.on("error"); try/catch cannot catch an event',
  "ignores-close": 'exit in process.stdout.on("error"), and let the event loop run between writes',
  "unbounded-memory": 'wait for "drain" whenever process.stdout.write returns false',
  "busy-wait": 'wait for "drain" instead of polling',
  hangs: 'wait for "drain" only after a write has returned false, and stop waiting on "error"',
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
  hangs:
    "Wait for a write only while it can still succeed, and give a helper that outlives the command another stdout and stderr.",
  "fails-in-pipe":
    "Write to the descriptor itself. A pipe or a socket cannot be synced, sought or reopened.",
  "fails-when-non-blocking": "After EAGAIN, wait in poll(2), then write the rest.",
  "out-of-order": "Flush stdout before writing to stderr.",
  "held-output": "Flush after each line that someone may be waiting for.",
  "terminal-codes": "Send colours and cursor moves only to a terminal.",
  "ignores-write-error": "Check each write and the last flush, and fail if one did.",
  "leaves-non-blocking": "Put the descriptor's flags back before exiting.",
};

/** @type {Record<string, string>} Where the experiment says more of the cause than the finding does. */
const BY_READER = {
  input:
    "Read until the end of the input, wait and retry on EAGAIN, and decode across reads: one may end inside a line or a character.",
  terminal: "Ask whether stdout is a terminal before using what only a terminal has.",
};

const BY_MESSAGE =
  "Its output arrived. The message shows what it did otherwise when its reader held it up.";
const IN_INPUT_HANG =
  "Read a child's output while feeding it, and look for a wait that the end of the input never ends.";

const IN_PYTHON =
  "Call signal.signal(signal.SIGPIPE, signal.SIG_DFL) at the start, and catch ConnectionResetError.";

const COSTS = {
  "skips-clean-up":
    "With it, a reader that leaves ends the program at once with status 141, skipping `finally` and any work that is left.",
  "blocks-signals":
    "This command handles SIGINT or SIGTERM, and with register its handler cannot run while a reader stalls.",
  "may-deadlock":
    "It answers while it reads, so with register a client that writes everything before it reads will deadlock.",
};

/**
 * @param {Described} finding
 * @param {CheckReport["kind"]} kind
 * @returns {Block[]}
 */
export function adviceFor(
  { name, cure, registerCures, language, inFile, onStderr, reader = "" },
  kind,
) {
  // The first release saved only whether it worked.
  const {
    state,
    line,
    why,
    costs = [],
    finishLine,
  } = cure ?? {
    state: registerCures === undefined ? "not tried" : registerCures ? "cured" : "not cured",
  };
  const general =
    (onStderr ? BY_MESSAGE : undefined) ??
    (reader === "input" && name === "hangs" ? IN_INPUT_HANG : BY_READER[reader]) ??
    (name === "crash-on-close" && language === "python" ? IN_PYTHON : IN_GENERAL[name]);
  if (inFile && kind !== "deno") {
    return [
      paragraph(
        "Cure: no reader is the cause. Look at --expect, if you gave it, and for a `>/dev/stdout`, which empties a file.",
      ),
    ];
  }
  if (state === "not tried") {
    const untried = why ? `register was not tried: ${why}. ` : "";
    return [
      paragraph(
        `Cure${levelOf(name) === "fault" ? " (not tried)" : ""}: ${untried}${inFile ? 'Write with stdout.write from "yes-ports/stdout". Or by hand: ' : ""}${general}`,
      ),
    ];
  }
  if (state === "not cured")
    return [
      paragraph(
        `Not cured by yes-ports/register${why ? `: with it, ${why}` : ""}. By hand: ${general}`,
      ),
    ];
  return [
    paragraph(`Cured by yes-ports/register${line ? ", in this run:" : "."}`),
    ...(line ? [code(line)] : []),
    ...(costs.length > 0 ? [paragraph(costs.map((cost) => COSTS[cost]).join(" "))] : []),
    ...(finishLine
      ? [
          paragraph(
            "To have it finish its work instead, use register/finish, which was tried too:",
          ),
          code(finishLine),
        ]
      : []),
    ...(IN_STREAMS[name] && !onStderr
      ? [paragraph(`Or by hand, if it writes through process.stdout: ${IN_STREAMS[name]}.`)]
      : []),
  ];
}
