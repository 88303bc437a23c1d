// A line of POSIX shell that shows a finding without this tool. Perl does what a shell cannot: it is
// nearly always there, and timeout(1) is not.
import { itemAt } from "../base/lists.js";
import { PAGE } from "../probe/session.js";

/** @import { Recording } from "../probe/session.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { Finding } from "./findings.js" */

/** @typedef {{ words: string, input: string }} Shown The command as typed, and the redirection of its input: none if it is piped in. */

/** Starts each line that needs a file. Such a line ends by removing it. */
const SCRATCH = "f=$(mktemp);";
const NON_BLOCKING = `perl -MFcntl -e 'fcntl STDOUT, F_SETFL, O_NONBLOCK; exec @ARGV' --`;
const SLOWLY = `perl -e '$|=1; $/=\\1; sleep 1; while (<STDIN>) { print; select $x,$x,$x,.02 if /[\\xc2-\\xf4]/ ? $n++<9 : $.<9 }'`;
/** @param {string} reader Perl code, with the socket as R. */
const overSocket = (reader) =>
  `perl -MSocket -e 'socketpair R, W, AF_UNIX, SOCK_STREAM, 0; fork or open(STDOUT, ">&W") && exec @ARGV; close W; ${reader}' --`;
const SOCKET_STATUS = '; wait; warn "status ", $? & 127 ? 128 + $? % 128 : $? >> 8, "\\n"';
/** @param {number} seconds */
const within = (seconds) => `perl -e 'alarm ${seconds}; exec @ARGV' --`;
/** @param {string} command @param {string} [remark] */
const telling = (command, remark = "") => `{ ${command}; echo "status $?${remark}" >&2; }`;

/**
 * @param {Shown} shown
 * @param {Pick<Experiment, "reader" | "route">} experiment
 * @param {Recording} recording
 * @param {Finding} finding
 * @returns {string}
 */
export function reproduce(shown, experiment, recording, finding) {
  const line = lineFor(shown, experiment, recording, finding);
  if (shown.input !== "" || !line.startsWith(SCRATCH)) return line;
  // A pipe would feed only the first of its commands, and only once.
  const fromFile = lineFor({ ...shown, input: ' <"$i"' }, experiment, recording, finding);
  return `{ i=$(mktemp); cat >"$i"; ${fromFile} "$i"; }`;
}

/** @type {(...args: Parameters<typeof reproduce>) => string} */
function lineFor(
  { words, input },
  { reader, route: { destination, watched } },
  recording,
  { name, line = 1, onStderr },
) {
  const {
    stalls: [stall, lastStall],
    end,
    output,
    errors,
    filler,
    history,
  } = recording;
  const wait = Math.ceil(stall?.to ?? 0) + 1;
  const limit = Math.ceil(itemAt(history, -1).time) + 2;
  const outputs = { stdout: "", stderr: " 2>&1 >/dev/null", both: " 2>&1" }[watched ?? "stdout"];
  const hangs = name === "hangs" || name === "ignores-close";
  const tells = name === "fails-in-pipe" || (hangs && !end?.heldOpen);
  const prefix = hangs && tells ? `${within(limit)} ` : "";
  const command = `${prefix}${words}${input}`;
  /** @param {string} writer */
  const told = (writer) => (tells ? telling(writer, hangs ? " (142: still running)" : "") : writer);

  /** @param {string} writer @param {string} shell The reader. @param {string} perl The same, for a socket. */
  function into(writer, shell, perl) {
    if (destination === "socket")
      return `${overSocket(perl.replace(/(; wait)?$/, (wait) => (tells ? SOCKET_STATUS : wait)))} ${writer}`;
    const redirected = `${destination === "non-blocking pipe" ? `${NON_BLOCKING} ` : ""}${writer}${outputs}`;
    // dash would report a signal on the redirected stderr, and die of that.
    const whole = told(tells && outputs ? `(exec ${redirected})` : redirected);
    if (filler === 0) return `${whole} | ${shell}`;
    return `{ dd if=/dev/zero bs=${PAGE} count=${filler / PAGE} 2>/dev/null; ${whole}; } | ${shell}`;
  }
  const readsLate = (shell = `{ sleep ${wait}; cat; }`) =>
    into(command, shell, `sleep ${wait}; print while <R>`) +
    (filler > 0 ? ` | tail -c +${filler + 1}` : "");
  /** @param {string} pipeline */
  function summarised(pipeline) {
    if (name !== "wrong-bytes" || onStderr) return `${pipeline} | wc -c`;
    const intoFile = `${words}${input} ${watched === "stderr" ? '2>"$f" >/dev/null' : `>"$f"${outputs}`}`;
    return end
      ? `${SCRATCH} ${intoFile}; ${pipeline} | cmp - "$f"; rm "$f"`
      : `${pipeline} | head -c ${output.bytes} | cksum`;
  }

  if (name === "leaves-non-blocking")
    return `{ ${command}; dd if=/dev/zero bs=4096 count=99; } | { head -c ${output.bytes}; sleep 2; cat; } >/dev/null`;
  if (name === "terminal-codes") return `${command} | cat -v | grep '\\^\\[' | head -3`;
  if (reader === "file") return `${SCRATCH} ${command} >>"$f"; wc -c <"$f"; rm "$f"`;
  if (reader === "terminal") return `${told(command)} | cat`;
  if (reader === "full")
    return telling(`${command} >/dev/full`, hangs ? " (142: still running)" : "");
  if (reader === "input") return summarised(`${SLOWLY}${input} | ${told(prefix + words)}`);
  if (reader === "leaves") {
    const got = watched === "stderr" ? errors : output;
    if (name === "cut-output" || name === "wrong-bytes")
      return `{ ${command} 2>&1 >&3 | true; } 3>&1 | wc -c`;
    return got.bytes === 0
      ? into(command, "true", "close R; wait")
      : into(command, "head -c 1", "sysread R, $_, 1; sleep 1; close R; wait");
  }
  if (end?.heldOpen && name === "hangs")
    return into(
      command,
      telling(`${within(limit)} cat >/dev/null`, " (142: the reader is still waiting)"),
      `alarm ${limit}; 1 while <R>`,
    );
  if (name === "out-of-order") return `${readsLate()} | sed -n '${line},${line + 2}p'`;
  const stalled = () => into(`${within(wait + 1)} ${command}`, `sleep ${wait + 1}`, "wait");
  // The second line of `times` is the CPU time that the command used.
  if (name === "busy-wait") return `(${stalled()}; times)`;
  if (name === "unbounded-memory")
    return `${stalled()} & sleep ${wait}; ps -A -o rss,args | sort -rn | head -3; wait`;
  const endedInFirst = end && stall && end.time <= stall.to;
  const again =
    lastStall && !endedInFirst && (name === "cut-output" || hangs)
      ? `{ sleep ${wait}; head -c ${lastStall.delivered}; sleep ${wait}; cat; }`
      : undefined;
  return summarised(readsLate(again));
}
