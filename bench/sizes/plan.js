import { fitLines } from "../../shared/block-size.js";
import { checkBytes } from "../run/first-bytes.js";
import { within } from "../run/processes.js";
import {
  findRuntimes,
  portCommand,
  portOf,
  recorded,
  scriptCommand,
  versionsOf,
} from "../run/programs.js";
import { findReader } from "../run/readers.js";
import { select, trial } from "../run/rounds.js";
import { PATIENCE, sampleThroughput, settingsOf, withPipeline } from "../run/throughput.js";
import { size } from "../text.js";

const TARGETS = [4, 8, 16, 32, 64, 128, 256, 1024, 4096].map((KiB) => KiB * 1024);
const QUICK_TARGETS = [4, 8, 16, 32, 64, 1024].map((KiB) => KiB * 1024);

/**
 * Asks the port itself, under the same reader, so that the mark cannot drift from the product.
 * @param {string[]} argv
 * @param {import("../run/throughput.js").Setting} setting
 * @returns {Promise<number | undefined>}
 */
function pickedSize(argv, setting) {
  return withPipeline(argv, setting, (port) => {
    const pick = () => Number(/block: (\d+) bytes:/.exec(port.stderr)?.[1]) || undefined;
    const said = new Promise((done) => {
      port.process.stderr?.on("data", () => pick() && done(undefined));
      port.exited.then(done);
    });
    return within(said, PATIENCE, "").then(pick, pick);
  });
}

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../run/rounds.js").Plan>}
 */
export async function plan(options) {
  const { quick, pin, line = "y", duration = 0.2 } = options;
  const { reader, software, notes } = await findReader(options);
  const setting = { reader, duration, pin };
  const runtimes = await findRuntimes(options.runtime);
  const lineBytes = Buffer.byteLength(line) + 1;
  const sweeps = runtimes.flatMap((runtime) =>
    /** @type {const} */ (["native", "sync"]).map((engine) => ({
      runtime,
      engine,
      name: `${runtime.name} ${engine}`,
    })),
  );

  const trials = [];
  for (const { runtime, engine, name } of select(sweeps, options.only, (sweep) => sweep.name)) {
    const missing = runtime.missing ?? reader.missing;
    const picked = missing
      ? undefined
      : await pickedSize(portCommand(runtime, engine, ["--explain", "--", line]), setting);
    const sizes = (quick ? QUICK_TARGETS : TARGETS).map((target) => fitLines(target, lineBytes));
    for (const bytes of [...new Set([...sizes, picked ?? sizes[0] ?? 0])].sort((a, b) => a - b)) {
      const args = [portOf(runtime).replace("yes.", "stdout."), engine, `${bytes}`, line];
      const argv = scriptCommand(runtime, "bench/sizes/writer.js", { args, allow: "read" });
      const facts = { blockBytes: bytes, picked: bytes === picked, reader: recorded(reader.argv) };
      trials.push(
        trial(
          {
            name,
            group: engine,
            runtime: runtime.name,
            condition: size(bytes),
            command: recorded(argv),
            facts,
            missing,
          },
          {
            check: () => checkBytes(argv, line, { bytes: 3 * bytes }),
            sample: () => sampleThroughput(argv, setting),
          },
        ),
      );
    }
  }
  return {
    trials,
    rounds: options.rounds ?? (quick ? 1 : 4),
    software: [...versionsOf(runtimes), ...software],
    settings: { reader: reader.name, ...settingsOf({ duration, pin }), "bytes a line": lineBytes },
    notes,
  };
}
