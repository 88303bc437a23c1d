import { fitLines } from "../../../shared/repeat/block.js";
import { ENGINE_NAMES, ENGINES } from "../../../shared/repeat/engines.js";
import { size } from "../../base/numbers.js";
import { driverCommand } from "../../measure/driver-command.js";
import { trial } from "../../measure/rounds.js";
import { recorded, versionsOf } from "../../process/commands.js";
import { select } from "../select.js";
import { findReader, settingsOf, streamSeconds } from "../streaming.js";

/** @import { Executor } from "../../measure/executor.js" */
/** @import { Plan } from "../../measure/rounds.js" */
/** @import { Sized } from "./schema.js" */
/** @import { Options } from "./suite.js" */

const TARGETS = [4, 8, 16, 32, 64, 128, 256, 1024, 4096].map((KiB) => KiB * 1024);
const QUICK_TARGETS = [4, 8, 16, 32, 64, 1024].map((KiB) => KiB * 1024);

/**
 * @param {Options} options
 * @param {Executor} executor
 * @returns {Promise<Plan<Sized>>}
 */
export async function plan(options, executor) {
  const { quick, pin, line = "y", duration = 0.2 } = options;
  const { reader, software, notes } = await findReader(options, executor);
  const setting = { reader, duration, pin };
  const runtimes = await executor.findRuntimes(options.runtime);
  const lineBytes = Buffer.byteLength(line) + 1;
  const sweeps = runtimes.flatMap((runtime) =>
    ENGINE_NAMES.filter((engine) => ENGINES[engine].ffi === "never").map((engine) => ({
      runtime,
      engine,
      name: `${runtime.name} ${engine}`,
    })),
  );

  const trials = [];
  for (const { runtime, engine, name } of select(sweeps, options.only, (sweep) => sweep.name)) {
    const missing = runtime.missing ?? reader.missing;
    // The port itself says which size it picks, so that the report cannot drift from the product.
    const port = driverCommand(runtime, { engine, line });
    const report = missing
      ? undefined
      : await executor.askPort(port, ({ kind }) => kind === "block", setting);
    const picked = report && "bytes" in report ? report.bytes : undefined;
    const sizes = (quick ? QUICK_TARGETS : TARGETS).map((target) => fitLines(target, lineBytes));
    for (const blockBytes of [...new Set([...sizes, picked ?? []].flat())].sort((a, b) => a - b)) {
      const argv = driverCommand(runtime, { engine, line, blockBytes });
      const facts = { blockBytes, picked: blockBytes === picked, reader: recorded(reader.argv) };
      const label = { name, group: engine, runtime: runtime.name, condition: size(blockBytes) };
      trials.push(
        trial(
          { ...label, command: recorded(argv), facts, missing },
          {
            check: async () => ({
              checkedBytes: await executor.checkBytes(argv, line, { bytes: 3 * blockBytes }),
            }),
            sample: () => executor.sampleThroughput(argv, setting),
            seconds: streamSeconds(duration),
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
