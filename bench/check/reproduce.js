// A line of shell that shows a finding without this tool.

/** @import { Recording } from "../probe/session.js" */
/** @import { Experiment } from "./experiments.js" */
/** @import { Finding } from "./verdicts.js" */

/** The shell cannot make these two kinds of stdout, and Perl is nearly always there. */
const NON_BLOCKING = `perl -MFcntl -e 'fcntl STDOUT, F_SETFL, O_NONBLOCK; exec @ARGV' --`;
/** @param {string} reader Perl code, with the socket as R. */
const overSocket = (reader) =>
  `perl -MSocket -e 'socketpair R, W, AF_UNIX, SOCK_STREAM, 0; fork or open(STDOUT, ">&W") && exec @ARGV; close W; ${reader}' --`;

/**
 * @param {string} command As typed, with its input.
 * @param {Pick<Experiment, "reader" | "destination">} experiment
 * @param {Recording} recording
 * @returns {(finding: Finding) => string}
 */
export function reproduce(command, { reader, destination }, { stalls, end, output }) {
  const [stall, lastStall] = stalls;
  const seconds = Math.ceil(stall?.to ?? 0) + 1;
  /** @param {string} writer @param {string} shell The reader. @param {string} perl The same, for a socket. */
  const into = (writer, shell, perl) =>
    destination === "socket"
      ? `${overSocket(perl)} ${writer}`
      : `${destination === "pipe" ? "" : `${NON_BLOCKING} `}${writer} | ${shell}`;
  const readsLate = (shell = `{ sleep ${seconds}; cat; }`) =>
    into(command, shell, `sleep ${seconds}; print while <R>`);
  /** @param {string} writer */
  const leaves = (writer) =>
    output.bytes === 0
      ? into(writer, "true", "close R; wait")
      : into(writer, "head -c 1", "sysread R, $_, 1; close R; wait");

  return ({ name, line = 1 }) => {
    if (reader === "file")
      return `f=$(mktemp); ${command} >"$f"; ${name === "cut-output" ? "wc -c" : "cksum"} <"$f"; rm "$f"`;
    switch (name) {
      case "cut-output": {
        const endedInFirst = end && stall && end.time <= stall.to;
        if (endedInFirst || !lastStall) return `${readsLate()} | wc -c`;
        return `${readsLate(`{ sleep ${seconds}; head -c ${lastStall.delivered}; sleep ${seconds}; cat; }`)} | wc -c`;
      }
      case "wrong-bytes":
        return `${readsLate()} | ${end ? "" : `head -c ${output.bytes} | `}cksum`;
      case "fails-when-non-blocking":
        return `${readsLate()} | wc -c`;
      case "crash-on-close":
        return leaves(command);
      case "ignores-close":
        return leaves(
          `sh -c 'timeout ${seconds} "$@"; echo "status $? (124: still running)" >&2' sh ${command}`,
        );
      case "out-of-order":
        return `${command} 2>&1 | { sleep ${seconds}; cat; } | sed -n '${line},${line + 2}p'`;
      default: {
        const stalled = into(
          `timeout ${seconds + 1} ${command}`,
          `sleep ${seconds + 1}`,
          `sleep ${seconds + 1}`,
        );
        return `${stalled} & sleep ${seconds}; ps -A -o rss,pcpu,args | sort -rnk${name === "busy-wait" ? 2 : 1} | head -3; wait`;
      }
    }
  };
}
