// Writes a line of POSIX shell that shows a finding without this tool. Perl does what a shell cannot,
// because it is nearly always installed and timeout(1) is not.
import { itemAt } from "../../base/lists.js";
import { shellLine } from "../../base/shell.js";
import { timePast } from "../../probe/samples.js";
import { PAGE } from "../../probe/session.js";

/** @import { Finding } from "../findings.js" */
/** @import { Run } from "../observed.js" */
/** @import { Experiment } from "../plan.js" */

/**
 * @typedef {object} Shown
 * @property {string} words The command as it was typed.
 * @property {boolean} ends False if it would run for ever into a file.
 * @property {string} input The redirection of its input. It is empty if the input is piped in.
 * @property {string | undefined} [expected] The file that --expect names, quoted for a shell.
 */
/** @typedef {{ shown: Shown, experiment: Experiment, run: Run, finding: Finding }} Scene */

/** Each line that needs a file starts with this, and ends by removing the file. */
const SCRATCH = "f=$(mktemp);";
const STILL_RUNNING = " (142: still running)";
/** This passes its input on late, with pauses at its first bytes, lines and characters, and before its end. */
const SLOWLY = `perl -e '$|=1; $/=\\1; sleep 2; while (<STDIN>) { print; select $x,$x,$x,.02 if /[\\xc2-\\xf4]/ ? $n++<9 : /\\n/ ? $m++<9 : $.<9 } sleep 1'`;
const SLOW_CAT = `perl -e 'print, select $x,$x,$x,.002 while sysread STDIN, $_, 12289'`;
/** This lists the shell's own descendants, each with its resident size in KiB first. */
const OWN_PROCESSES = `ps -A -o rss,pid,ppid,args | perl -sane 'print if $own{$F[1]} = $F[2] == $shell || $own{$F[2]}' -- -shell=$$`;
const SOCKET_STATUS = '; wait; warn "status ", $? & 127 ? 128 + $? % 128 : $? >> 8, "\\n"';

/** @param {"STDIN" | "STDOUT"} handle */
const nonBlocking = (handle) =>
  `perl -MFcntl -e 'fcntl ${handle}, F_SETFL, O_NONBLOCK; exec @ARGV' --`;
/** @param {string} reader Perl code, which has the socket as R. */
const intoSocket = (reader) =>
  `perl -MSocket -e 'socketpair R, W, AF_UNIX, SOCK_STREAM, 0; fork or open(STDOUT, ">&W") && exec @ARGV; close W; ${reader}' --`;
const FROM_SOCKET = `perl -MSocket -e 'socketpair R, W, AF_UNIX, SOCK_STREAM, 0; fork and open(STDIN, "<&R") && exec @ARGV; close R; print W <STDIN>' --`;
/** @param {number} seconds */
const within = (seconds) => `perl -e 'alarm ${seconds}; exec @ARGV' --`;
/** @param {string} command @param {string} [remark] */
const withStatus = (command, remark = "") => `{ ${command}; echo "status $?${remark}" >&2; }`;

/** @param {Run} run @returns {number} Whole seconds that outlast the run. */
const limitOf = ({ history }) => Math.ceil(itemAt(history, -1).time) + 2;
/** @param {Run} run @returns {number} Whole seconds that outlast its first stall. */
const stallOf = ({ stalls }) => Math.ceil(stalls[0]?.to ?? 0) + 1;

/** @param {Scene} scene @returns {boolean} True if the finding is that the command itself does not end. */
const staysOn = ({ finding: { name, cause }, run }) =>
  !run.end &&
  cause !== "held-open" &&
  ["hangs", "ignores-close", "ignores-write-error"].includes(name);
/** @param {Scene} scene @returns {boolean} True if the command's status is part of the evidence. */
const showsStatus = (scene) => staysOn(scene) || scene.finding.name === "fails-in-pipe";
/** @param {Scene} scene @returns {string} The command's words, bounded in time if it did not end. */
const bounded = ({ shown, run }) =>
  run.end ? shown.words : `${within(limitOf(run))} ${shown.words}`;
/** @param {Scene} scene @param {string} command */
const told = (scene, command) =>
  showsStatus(scene) ? withStatus(command, staysOn(scene) ? STILL_RUNNING : "") : command;

/**
 * Connects the command to a reader, by the experiment's route.
 * @param {Scene} scene
 * @param {{ shell: string, perl: string }} reader The second form is for a socket.
 * @param {string} [words]
 */
function into(scene, { shell, perl }, words = bounded(scene)) {
  const { destination, watched = "stdout" } = scene.experiment.route;
  const writer = words + scene.shown.input;
  if (destination === "socket")
    return `${intoSocket(showsStatus(scene) ? perl.replace(/(; wait)?$/, () => SOCKET_STATUS) : perl)} ${writer}`;
  const outputs = { stdout: "", stderr: " 2>&1 >/dev/null", both: " 2>&1" }[watched];
  const redirected = `${destination === "non-blocking pipe" ? `${nonBlocking("STDOUT")} ` : ""}${writer}${outputs}`;
  // dash would report a signal on the redirected stderr, and die of that.
  const whole = told(scene, showsStatus(scene) && outputs ? `(exec ${redirected})` : redirected);
  const { filler } = scene.run;
  if (filler === 0) return `${whole} | ${shell}`;
  return `{ dd if=/dev/zero bs=${PAGE} count=${filler / PAGE} 2>/dev/null; ${whole}; } | ${shell}`;
}

/** @param {Scene} scene @returns {string} A pipeline that prints what a late reader gets. */
function readLate(scene) {
  const {
    stalls: [stall, lastStall],
    end,
    filler,
  } = scene.run;
  const wait = stallOf(scene.run);
  const endedInFirst = end && stall && end.time <= stall.to;
  const stallsAgain =
    lastStall && !endedInFirst && ["cut-output", "hangs"].includes(scene.finding.name);
  // A command could catch up after the stall, and then neither hang nor have output to overtake.
  const rest = ["hangs", "out-of-order"].includes(scene.finding.name) ? SLOW_CAT : "cat";
  const shell = `{ sleep ${wait}; ${stallsAgain ? `head -c ${lastStall.delivered}; sleep ${wait}; ` : ""}${rest}; }`;
  return (
    into(scene, { shell, perl: `sleep ${wait}; print while <R>` }) +
    (filler > 0 ? ` | tail -c +${filler + 1}` : "")
  );
}

/** @param {Scene} scene @returns {string} A pipeline that prints what the command makes of its unusual input. */
function feed(scene) {
  const { input } = scene.shown;
  const through = scene.experiment.feed?.through;
  const command = bounded(scene);
  if (through === "socket") return told(scene, `${FROM_SOCKET} ${command}${input}`);
  if (through === "pipe") return `${SLOWLY}${input} | ${told(scene, command)}`;
  return `{ sleep 2; cat; }${input} | ${withStatus(`${nonBlocking("STDIN")} ${command}`)}`;
}

/**
 * Ends a pipeline with whatever shows the damage. Output that varies differs from a file's anyway,
 * so only its amount or a repeated line can be shown, unless it is short enough to read.
 * @param {Scene} scene
 * @param {(scene: Scene) => string} pipeline
 * @returns {string | undefined}
 */
function measured(scene, pipeline) {
  const { shown, experiment, run, finding } = scene;
  const { watched = "stdout" } = experiment.route;
  if (finding.onStderr && finding.compared && watched !== "stderr") {
    const words = `sh -c 'exec "$@" 2>"$0"' "$f" ${shown.words}`;
    const usual = `${words}${shown.input} >/dev/null; wc -l <"$f"`;
    return `${SCRATCH} ${usual}; ${pipeline({ ...scene, shown: { ...shown, words } })} >/dev/null; wc -l <"$f"; rm "$f"`;
  }

  if (!finding.compared || (finding.name === "cut-output" && finding.compared === "exactly"))
    return `${pipeline(scene)} | wc -c`;
  if (!run.end || !shown.ends) return undefined;
  if (finding.compared === "by marks") {
    if (run.output.bytes <= PAGE && watched === "stdout")
      return `${SCRATCH} ${shown.words}${shown.input} >"$f"; ${pipeline(scene)} | diff "$f" -; rm "$f"`;
    return finding.cause === "repeated"
      ? `${pipeline(scene)} | sort | uniq -c | sort -rn | head -3`
      : undefined;
  }
  const outputs = { stdout: '>"$f"', stderr: '2>"$f" >/dev/null', both: '>"$f" 2>&1' }[watched];
  const comparison =
    finding.compared === "by amount"
      ? `wc <"$f"; ${pipeline(scene)} | wc`
      : `${pipeline(scene)} | cmp - "$f"`;
  return `${SCRATCH} ${shown.words}${shown.input} ${outputs}; ${comparison}; rm "$f"`;
}

/** @param {Scene} scene */
function withLateReader(scene) {
  const { shown, run, finding } = scene;
  const command = bounded(scene) + shown.input;
  const wait = stallOf(run);
  const stalled = () =>
    into(scene, { shell: `sleep ${wait + 1}`, perl: "wait" }, `${within(wait + 1)} ${shown.words}`);
  switch (finding.name) {
    case "leaves-non-blocking":
      return `{ ${command}; dd if=/dev/zero bs=4096 count=99; } | { head -c ${run.output.bytes}; sleep 2; cat; } >/dev/null`;
    case "terminal-codes":
      return `${command} | cat -v | grep '\\^\\[' | head -3`;
    case "out-of-order": {
      const intoFile = `${SCRATCH} ${command} >"$f" 2>&1;`;
      if (finding.evidence.kind !== "moved-message")
        return `${intoFile} ${readLate(scene)} | cmp - "$f"; rm "$f"`;
      const lineNumbers = `grep -anF -e ${shellLine([finding.evidence.words])} | cut -d: -f1 | paste -s -`;
      return `${intoFile} <"$f" ${lineNumbers}; ${readLate(scene)} | ${lineNumbers}; rm "$f"`;
    }
    case "busy-wait":
      // The second line that `times` prints is the CPU time that the command used.
      return `(${stalled()}; times)`;
    case "unbounded-memory":
      // BusyBox writes a large size as megabytes, such as 88m.
      return `${stalled()} & sleep ${wait}; ${OWN_PROCESSES} | sed 's/^\\( *[0-9]*\\)m/\\1000/' | sort -rn | head -3; wait`;
  }
  if (finding.cause !== "held-open") return measured(scene, readLate);
  const shell = withStatus(
    `${within(limitOf(run))} cat >/dev/null`,
    " (142: the reader is still waiting)",
  );
  return into(scene, { shell, perl: `alarm ${limitOf(run)}; 1 while <R>` });
}

/** @param {Scene} scene */
function withLeavingReader(scene) {
  const { shown, experiment, run, finding } = scene;
  if (finding.name === "cut-output" || finding.name === "wrong-bytes")
    return `{ ${shown.words}${shown.input} 2>&1 >&3 | true; } 3>&1 | wc -c`;
  const stayed = (run.leftAt ?? 0) - (timePast(run, 0) ?? 0);
  const got = experiment.route.watched === "stderr" ? run.errors : run.output;
  return got.bytes === 0
    ? into(scene, { shell: "true", perl: "close R; wait" })
    : into(scene, {
        shell: "head -c 1",
        perl: `sysread R, $_, 1; select $x,$x,$x,${stayed.toFixed(2)}; close R; wait`,
      });
}

/** @param {Scene} scene */
function withHeldOutput({ shown: { words, input }, run }) {
  const limit = limitOf(run);
  if (run.answered === undefined)
    return `${within(limit + 2)} ${words}${input} | perl -e '<STDIN>; print "the first line came after ", time - $^T, " s\\n"'`;
  const count = (/** @type {string} */ when) => `echo "lines ${when}: $(wc -l <"$f")" >&2`;
  return `${SCRATCH} { cat; sleep ${limit}; ${count("while the input is open")}; }${input} | ${words} >"$f"; ${count("in the end")}; rm "$f"`;
}

/** @param {Scene} scene A shell cannot open a terminal, so this shows what a pipe gets in its place. */
function withoutTerminal(scene) {
  const {
    shown,
    finding: { evidence },
  } = scene;
  const piped = told(scene, bounded(scene) + shown.input);
  if (evidence.kind !== "moved-line" && evidence.kind !== "doubled-line") return `${piped} | cat`;
  return evidence.isSteady
    ? `${piped} | grep -anxF -e ${shellLine([evidence.text])} | head`
    : undefined;
}

/** @type {Record<Experiment["reader"], (scene: Scene) => string | undefined>} */
const LINES = {
  late: withLateReader,
  leaves: withLeavingReader,
  input: (scene) => measured(scene, feed),
  "ended input": ({ shown, run }) =>
    `{ cat; echo "stdin closes now" >&2; }${shown.input} | ${withStatus(`${within(Math.ceil(limitOf(run) / 3))} ${shown.words} >/dev/null`, STILL_RUNNING)}`,
  "no input": ({ shown, run }) =>
    `{ sleep ${limitOf(run)}; echo "stdin closes now" >&2; } | ${withStatus(`${shown.words} >/dev/null`)}`,
  terminal: withoutTerminal,
  full: (scene) =>
    withStatus(
      `${bounded(scene)}${scene.shown.input} >/dev/full`,
      staysOn(scene) ? STILL_RUNNING : "",
    ),
};

/**
 * A pipe would feed only the first command of a line, and only once, so a line with several saves its input first.
 * @param {Shown} shown
 * @param {(shown: Shown) => string | undefined} lineFor
 */
function withInput(shown, lineFor) {
  const line = lineFor(shown);
  if (shown.input !== "" || !line?.startsWith(SCRATCH)) return line;
  return `{ i=$(mktemp); cat >"$i"; ${lineFor({ ...shown, input: ' <"$i"' })} "$i"; }`;
}

/** @param {Shown} shown @param {Experiment} experiment @param {Run} run @param {Finding} finding */
export const reproduce = (shown, experiment, run, finding) =>
  withInput(shown, (fed) =>
    (finding.name === "held-output" ? withHeldOutput : LINES[experiment.reader])({
      shown: fed,
      experiment,
      run,
      finding,
    }),
  );

/** @param {Shown} shown @param {Finding} finding A finding in the reference runs. */
export const reproduceInFile = (shown, { cause }) =>
  withInput(shown, ({ words, input, expected }) => {
    const intoFile = `${SCRATCH} ${words}${input} >>"$f";`;
    if (cause === "input-at-once")
      return `${intoFile} wc -c <"$f"; ${SLOWLY}${input} | ${words} | wc -c; rm "$f"`;
    if (cause === "exit-race")
      return `${SCRATCH} for i in $(seq 50); do ${words}${input} >"$f"; wc -c <"$f"; done | sort -n | uniq -c; rm "$f"`;
    if (cause === "file-emptied")
      return `${intoFile} wc -c <"$f"; ${words}${input} | wc -c; rm "$f"`;
    return `${intoFile} ${expected ? `cmp "$f" ${expected}` : 'wc -c <"$f"'}; rm "$f"`;
  });
