// What to do about each finding. A cause is named only if the judge found evidence for it.
import { code, paragraph } from "../../report/document.js";
import { levelOf } from "../findings.js";
import { FOLDER, SET_FOLDER } from "./preload-line.js";

/** @import { Block } from "../../report/document.js" */
/** @import { Cause, FindingName } from "../findings.js" */
/** @import { CheckReport, SavedCure } from "../schema.js" */

/** @typedef {CheckReport["experiments"][number]["findings"][number]} Described */

/** @type {Record<Cause, string>} */
const BY_CAUSE = {
  "ended-unread":
    "It ended while its reader was still away, with output unwritten. Check the count that each write returns, write the rest, and wait for the last write before exiting.",
  gone: "A run of bytes is missing. Look for output that is given up when a write is short, refused or slow, as with a full queue or a timeout.",
  repeated:
    "A run of bytes comes twice. Look for a buffer that is refilled before its write has finished, or a write that is resumed at the wrong byte.",
  overwritten:
    "The amount is right, but some bytes are not. If it reuses a buffer, leave that unchanged until the write has finished.",
  reordered:
    "All the bytes arrived, in another order. Send everything through one way of writing, or wait for each write before starting another.",
  "split-character":
    "A character was split in two. Count in bytes and not in characters, and keep one decoder for the whole stream.",
  "would-block": "After EAGAIN, wait in poll(2), and then write the rest.",
  reopened:
    "It opened /dev/stdout or /dev/stderr by name, which a socket does not allow. Write to the descriptor itself.",
  "not-a-file":
    "It tried to seek or sync, which only a file allows. Skip that step when the descriptor is not a file.",
  "needs-terminal": "Ask whether stdout is a terminal before using what only a terminal has.",
  "held-open": "Give a helper that outlives the command another stdout and stderr.",
  "outlives-input":
    "Something keeps it alive after its stdin has ended, such as a timer, a server's handle, a thread or a child. Stop those at the end of the input, or let them not count, as unref() and a daemon thread do. If it is only waiting for something slow, raise --timeout.",
  "input-unread":
    "No timer can tell absent input from late input. Read until the input ends, and let a flag such as `-` say that there is some.",
  "input-at-once":
    "Input that arrives before the program asks for it is lost, or the end of the input ends the program too soon. Keep every line until it is used, and finish the work in hand before exiting.",
  "unbuffered-python":
    "PYTHONUNBUFFERED is set, and Python's unbuffered stdout drops what a non-blocking pipe does not take. Unset that variable, and Python reports the failure instead.",
  "exit-race":
    "It loses the end of its output in some runs, with no reader to blame. Wait for the last write before exiting.",
  "file-emptied":
    "It reopens its stdout, as `>/dev/stdout` does, and that empties a file. Write to the descriptor itself.",
  "count-ignored":
    'Write with stdout.write from "yes-ports/stdout", or check the count that each write returns and write the rest.',
  unexpected:
    "It prints this into a file too, so no reader is the cause. Either the program or the file given to --expect is wrong.",
  "line-separator":
    "It prints this into a file too, so no reader is the cause. The input holds U+2028 or U+2029, which readline can take for the end of a line.",
  "connection-reset":
    "A socket gives ConnectionResetError in place of SIGPIPE. Catch it, and exit quietly.",
  overtaken:
    "A terminal gets each line at once, but for a file or a pipe lines wait in a buffer, where other output can overtake them. Flush stdout before starting a child process, or before writing in another way.",
  "buffer-copied":
    "A terminal gets each line at once, but for a file or a pipe lines wait in a buffer. If the program forks, both processes then write those lines. Flush stdout before fork.",
};

/** @type {Partial<Record<Cause, string>>} These causes call for other advice when it was the input that was unusual. */
const BY_CAUSE_IN_INPUT = {
  "would-block": "A read found no input yet. After EAGAIN, wait in poll(2), and then read again.",
  reopened:
    "It opened /dev/stdin by name, which a socket does not allow. Read descriptor 0 itself.",
  "not-a-file": BY_CAUSE["not-a-file"],
  "split-character":
    "A read ended inside a character. Carry the unfinished line or character over to the next read.",
  "input-unread": BY_CAUSE["input-unread"],
  "held-open": BY_CAUSE["held-open"],
};

const UNKNOWN = "The runs do not show the cause.";

/** @type {Record<FindingName, string>} The advice when nothing is known but the finding. */
const BY_NAME = {
  "cut-output": `${UNKNOWN} Check that every write is completed, and that the last one is waited for.`,
  "wrong-bytes": `${UNKNOWN} Start at the first place that differs, and see what the program does there when a write has to wait.`,
  "crash-on-close":
    "Treat EPIPE and ECONNRESET from a write as the end, and exit quietly; or give SIGPIPE its default action.",
  "ignores-close": "Check every write, and stop at the first that fails.",
  "unbounded-memory":
    "Produce more only when the last write has gone: use blocking writes, or bound the queue.",
  "busy-wait": "While there is no room, sleep or wait in poll(2), instead of trying again at once.",
  hangs: `${UNKNOWN} Look for a wait that goes on after a write has finished or failed.`,
  "fails-in-pipe": `${UNKNOWN} Start from its error message.`,
  "fails-when-non-blocking": BY_CAUSE["would-block"],
  "out-of-order": "Flush stdout before writing to stderr.",
  "held-output":
    "Flush after each line that someone may be waiting for, or at least before waiting for more input.",
  "waits-for-input":
    "Read stdin only when a flag such as `-` asks for it, or tell callers to close it with `</dev/null`.",
  "terminal-codes": "Send colours and cursor moves only to a terminal.",
  "ignores-write-error": "Check each write and the last flush, and fail if one did.",
  "leaves-non-blocking": "Put the descriptor's flags back before exiting.",
};

/** A JavaScript program has no poll(2) to call. */
const NO_INPUT_YET = "A read found no input yet, and failed with EAGAIN.";
const IN_INPUT =
  "Its output depends on how its input arrives. A read may end anywhere, even inside a line or a character, so keep all state across reads, and read until the end.";
const IN_PYTHON =
  "Call signal.signal(signal.SIGPIPE, signal.SIG_DFL) at the start, and catch ConnectionResetError.";
const MADE_NON_BLOCKING =
  'The pipe was a blocking one, so the program made it non-blocking. Touching process.stdin does that, and so does importing "node:process".';
const USE_STDIN =
  'In JavaScript, read with stdin from "yes-ports/stdin", which takes input however it comes.';
const OWN_LISTENER =
  ' If it listens for "error" on its output, register leaves the decision to that listener, which must end the program.';

/** @type {Partial<Record<FindingName, string>>} That `register` cures a fault shows that the runtime's own stream is involved. */
const IN_STREAMS = {
  "cut-output":
    "set process.exitCode instead of calling process.exit, which throws queued output away",
  "crash-on-close":
    'exit on EPIPE and ECONNRESET in process.stdout.on("error"); try/catch cannot catch an event',
  "ignores-close": 'exit in process.stdout.on("error"), and let the event loop run between writes',
  "unbounded-memory": 'wait for "drain" whenever process.stdout.write returns false',
  "busy-wait": 'wait for "drain" instead of polling',
  hangs: 'wait for "drain" only after a write has returned false, and stop waiting on "error"',
  "out-of-order": "wait for stdout's write callback before writing to stderr",
};

const COSTS = {
  "skips-clean-up":
    "With it, a reader that leaves ends the program at once with status 141, skipping `finally` and any work that is left.",
  "blocks-signals":
    "This command handles SIGINT or SIGTERM, and with register its handler cannot run while a reader has stopped reading.",
  "may-deadlock":
    "It answers while it reads, so with register a client that writes everything before it reads will deadlock.",
};

/** @param {Described} finding @param {CheckReport["kind"]} kind @returns {string} */
export function byHand({ name, cause: saved, language, reader }, kind) {
  const cause = /** @type {Cause} */ (saved);
  const isInput = reader === "input" || cause === "input-at-once" || cause === "line-separator";
  if (!isInput)
    return (
      BY_CAUSE[cause] ??
      (name === "crash-on-close" && language === "python" ? IN_PYTHON : BY_NAME[name])
    );
  const general = name === "cut-output" || name === "wrong-bytes" ? IN_INPUT : BY_NAME[name];
  return [
    kind && cause === "would-block"
      ? NO_INPUT_YET
      : reader === "input"
        ? (BY_CAUSE_IN_INPUT[cause] ?? general)
        : BY_CAUSE[cause],
    kind && cause === "would-block" && name === "fails-in-pipe" ? MADE_NON_BLOCKING : [],
    kind && cause !== "input-unread" ? USE_STDIN : [],
  ]
    .flat()
    .join(" ");
}

/** @param {SavedCure} cure @param {boolean} isLocal @returns {Block[]} */
function describeCure({ line, costs = [], finishLine }, isLocal) {
  /** @param {string} text */
  const runnable = (text) => code(isLocal ? `${SET_FOLDER}; ${text}` : text);
  const folder = isLocal ? "" : `, where $${FOLDER} is the folder of yes-ports`;
  return [
    paragraph(`Cured by yes-ports/register${line ? `, in this run${folder}:` : "."}`),
    ...(line ? [runnable(line)] : []),
    ...(costs.length > 0 ? [paragraph(costs.map((cost) => COSTS[cost]).join(" "))] : []),
    ...(finishLine
      ? [
          paragraph(
            "To have it finish its work instead, use register/finish, which was tried too:",
          ),
          runnable(finishLine),
        ]
      : []),
  ];
}

/**
 * @param {Described} finding
 * @param {CheckReport["kind"]} kind
 * @param {boolean} isLocal True if the advice is only for this user's terminal, and so may name a folder.
 * @returns {Block[]}
 */
export function adviceFor(finding, kind, isLocal) {
  const { name, cure } = finding;
  const { state, why } = cure;
  const advice = byHand(finding, kind);
  if (state === "not cured") {
    const staysOn = finding.reader === "leaves" && (name === "ignores-close" || name === "hangs");
    return [
      paragraph(
        `Not cured by yes-ports/register${why ? `: with it, ${why}` : ""}. By hand: ${advice}${staysOn ? OWN_LISTENER : ""}`,
      ),
    ];
  }
  if (state === "not tried") {
    const untried = why ? `register was not tried: ${why}. ` : "";
    return [
      paragraph(`Cure${levelOf(name) === "fault" ? " (not tried)" : ""}: ${untried}${advice}`),
    ];
  }
  // Output that is cut while the reader is there was not thrown away by an exit.
  const inStreams =
    name === "cut-output" && finding.cause !== "ended-unread" ? undefined : IN_STREAMS[name];
  return [
    ...describeCure(cure, isLocal),
    paragraph(
      inStreams
        ? `Or by hand, if it writes through process.stdout: ${inStreams}.`
        : `Or by hand: ${advice}`,
    ),
  ];
}
