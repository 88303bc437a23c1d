import { makeLine } from "../repeat/block.js";
import { EngineUnavailable, runEngine } from "../repeat/engines.js";
import { BROKEN_PIPE_STATUS, readerHasLeft, writeAll } from "../stdout/write-all.js";
import { codeOf, describe } from "../sys/errno.js";
import { inheritSignals } from "./signals.js";

/** @typedef {import("./host.js").Host} Host */
/** @typedef {import("../repeat/job.js").Output} Output */

const PR_SET_TIMERSLACK = 29;

/** @param {Host} host @param {Uint8Array} bytes */
function printError(host, bytes) {
  try {
    writeAll(host.writeStderr, bytes);
  } catch {
    // With stderr gone there is nowhere left to report to.
  }
}

/** @param {Host} host @param {string} text */
const warn = (host, text) => printError(host, host.encode(`yes: ${text}\n`));

/**
 * @param {Host} host
 * @param {Output} output
 * @param {import("./arguments.js").Repeat} command
 */
async function repeat(host, output, { engine = "auto", operands, explain }) {
  const { destination } = output.stdout;
  const words = explain ? await import("./explain.js") : undefined;
  if (explain) warn(host, `${host.runtime}; stdout: ${destination}`);
  try {
    await runEngine(engine, {
      ...output,
      line: makeLine(operands),
      async loadLibc() {
        const libc = await output.loadLibc();
        // By default Linux may add 50 µs to a nap, and pv can empty the pipe in 120.
        libc.prctl(PR_SET_TIMERSLACK, 1000n, 0n, 0n, 0n);
        return libc;
      },
      collectGarbage: host.collectGarbage,
      explain: words?.explainer(destination, (text) => warn(host, text)),
      onFallback: (error) =>
        warn(host, `${engine} stopped (${describe(error)}); going on with plain writes`),
    });
  } catch (error) {
    if (!(error instanceof EngineUnavailable)) throw error;
    const { describeReason } = await import("./explain.js");
    const why = error.cause
      ? describe(error.cause)
      : describeReason({ kind: "unsupported-destination" }, destination);
    warn(host, `cannot use the ${engine} engine: ${why}`);
  }
}

/**
 * Runs the whole command: parses the arguments, repeats the line, and exits with the right status.
 * @param {Host} host
 * @param {Output} output
 * @returns {Promise<never>}
 */
export async function main(host, output) {
  const ignored = inheritSignals(host);
  let failure = "standard output";
  try {
    // The parser is loaded only if there are arguments, because each module slows the start by half
    // a millisecond.
    /** @type {import("./arguments.js").Command} */
    const command =
      host.args.length > 0
        ? (await import("./arguments.js")).readCommand(host)
        : { action: "repeat", operands: [] };
    if (command.action === "reject") {
      printError(host, command.message);
    } else if (command.action === "repeat") {
      await repeat(host, output, command);
    } else {
      failure = "write error";
      const { HELP, VERSION } = await import("./help.js");
      const text =
        command.action === "help" ? HELP : `yes (yes-ports) ${VERSION}\n${host.runtime}\n`;
      writeAll(output.stdout.write, host.encode(text));
      host.exit(0);
    }
  } catch (error) {
    if (host.isWindows && readerHasLeft(error)) host.exit(BROKEN_PIPE_STATUS);
    const signal = { EPIPE: "SIGPIPE", EFBIG: "SIGXFSZ" }[codeOf(error) ?? ""];
    if (signal && !ignored.includes(signal)) await host.settleSignals();
    warn(host, `${failure}: ${describe(error)}`);
  }
  return host.exit(1);
}
