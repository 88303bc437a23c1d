// The executor is the object through which the timed benchmarks start programs and read the clock.
// Tests give the benchmarks a fake executor, which starts nothing.
import { cleanText } from "../base/text.js";
import { catchSignals, cleanUp, interruption } from "../process/cleanup.js";
import { openFolder } from "../process/disk.js";
import { compileC, findGnu, findRuntimes, versionOfYes } from "../process/programs.js";
import { system } from "../process/system/index.js";
import { checkBytes, sampleStartUp } from "./first-bytes.js";
import { sampleEmpty, sampleFile, sampleHead } from "./jobs.js";
import { describeMachine, watchLoad } from "./machine.js";
import { startRace } from "./race.js";
import { findReaders } from "./readers.js";
import { askPort, sampleThroughput } from "./throughput.js";

export const executor = {
  now: () => performance.now(),
  whyNoProcesses: system.whyNoProcesses,
  notify: (/** @type {string[]} */ lines) => console.error(lines.map(cleanText).join("\n")),
  interruption,
  catchSignals,
  cleanUp,
  describeMachine,
  watchLoad,
  findRuntimes,
  findGnu,
  compileC,
  versionOfYes,
  startRace,
  findReaders,
  openFolder,
  askPort,
  checkBytes,
  sampleStartUp,
  sampleThroughput,
  sampleHead,
  sampleFile,
  sampleEmpty,
};

/** @typedef {typeof executor} Executor */
