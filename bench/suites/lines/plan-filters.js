// The filter workload: programs that read lines from a pipe, and print each with its number.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput, causeOf } from "../../base/errors.js";
import { trial } from "../../measure/rounds.js";
import { firstLineOf } from "../../process/child.js";
import { sharedScratch } from "../../process/cleanup.js";
import { recorded, scriptCommand } from "../../process/commands.js";
import { whyFull } from "../../process/disk.js";
import { onPath } from "../../process/programs.js";
import { FILTER } from "./ways.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Runtime } from "../../process/commands.js" */

const FOLDER = "bench/suites/lines/filters";
/** The usual way makes a system call for each line, so it is given fewer lines than the others. */
const SCRIPTS = [
  { group: FILTER.usual, file: "readline.js", batches: false },
  { group: "yes-ports/stdin", file: "blocking.js", batches: true },
  { group: "yes-ports/stdin for await", file: "awaited.js", batches: true },
  { group: "yes-ports/stdin byteLines", file: "bytes.js", batches: true },
];
/** This many lines take the fastest filter several times as long as a runtime's start-up. */
const MANY_LINES = 3e6;
/** The input is saved in pieces of this many characters, so that it is never all in memory. */
const PIECE_CHARACTERS = 2 ** 20;

/** @param {number} n @returns A line of a log. One in four has an accent, which slows some decoders. */
const logLine = (n) =>
  `2026-03-${10 + (n % 19)} INFO order ${n} is sent to ${n % 4 ? "Geneva" : "Zürich"}, shelf ${n % 977}\n`;

/** @param {string} path @param {number} lines */
function saveInput(path, lines) {
  try {
    let piece = "";
    for (let n = 1; n <= lines; n++) {
      piece += logLine(n);
      if (piece.length < PIECE_CHARACTERS && n < lines) continue;
      writeFileSync(path, piece, { flag: "a" });
      piece = "";
    }
  } catch (error) {
    throw new BadInput(
      `cannot save the filters' input: ${whyFull(sharedScratch()) ?? causeOf(error)}`,
    );
  }
}

/** mawk is preferred, because it is the fastest of the common awks. */
async function findAwk() {
  const [path] = [...onPath("mawk"), ...onPath("awk")];
  if (!path) return { name: "awk", path: "awk", version: "", missing: "no mawk or awk on PATH" };
  // gawk and mawk know this option. Other awks ignore it, and exit because they have no program.
  const said = await firstLineOf([path, "-W", "version"]);
  return { name: "awk", path, version: `(${/^.*awk \d[\d.]*/i.exec(said) ?? "unknown version"})` };
}

/**
 * Makes a race of filters that are all given the same lines through `cat`.
 * @param {Executor} executor
 * @param {number} lines
 * @param {number} seconds About how long one run takes.
 */
function raceOver(executor, lines, seconds) {
  const input = join(sharedScratch(), `filter-input-${lines}`);
  const enter = executor.startRace({ sameOutput: true });
  let isSaved = false;

  /**
   * @param {{ name: string, group: string, runtime?: string, missing?: string | undefined }} label
   * @param {string[]} argv
   */
  return (label, argv) => {
    const { check, sample } = enter(label.name, [
      "/bin/sh",
      "-c",
      'cat "$0" | "$@"',
      input,
      ...argv,
    ]);
    // The input is saved only now, so that a run which --only keeps from the filters never pays for it.
    function saveAndCheck() {
      if (!isSaved) saveInput(input, lines);
      isSaved = true;
      return check();
    }
    return trial(
      {
        ...label,
        condition: FILTER.condition,
        command: `cat input | ${recorded(argv)}`,
        facts: {},
      },
      { check: saveAndCheck, sample, seconds },
    );
  };
}

/**
 * @param {Executor} executor
 * @param {Runtime[]} runtimes
 * @param {{ fewLines: number, share: number, seconds: number }} size Every filter gets `share` of its lines.
 */
export async function planFilters(executor, runtimes, { fewLines, share, seconds }) {
  const withFew = raceOver(executor, Math.round(fewLines * share), seconds);
  const withMany = raceOver(executor, Math.round(MANY_LINES * share), seconds);
  const peers = [
    { ...(await executor.compileC("C getline", `${FOLDER}/getline.c`)), args: [] },
    { ...(await findAwk()), args: ['{ print NR " " $0 }'] },
  ];
  const trials = [
    ...peers.map(({ name, path, args, missing }) =>
      withMany({ name, group: name, missing }, [path, ...args]),
    ),
    ...SCRIPTS.flatMap(({ group, file, batches }) =>
      runtimes.map((runtime) =>
        (batches ? withMany : withFew)(
          {
            name: `${group} on ${runtime.name}`,
            group,
            runtime: runtime.name,
            missing: runtime.missing,
          },
          scriptCommand(runtime, `${FOLDER}/${file}`),
        ),
      ),
    ),
  ];
  return { trials, peers };
}
