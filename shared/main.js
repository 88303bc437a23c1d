import { parseArguments } from "./arguments.js";
import { makeLine } from "./block.js";
import { runEngine } from "./engines.js";
import { codeOf, describe, Refusal } from "./errors.js";
import { rawArguments } from "./raw-arguments.js";
import { inheritSignals } from "./signals.js";
import { writeAll } from "./write-all.js";

/**
 * The whole command: arguments -> line -> engine -> exit status.
 * @param {import("./host.js").Host} host
 * @returns {Promise<never>}
 */
export async function main(host) {
  /** @param {Uint8Array} bytes */
  const complain = (bytes) => {
    try {
      writeAll(host.writeStderr, bytes);
    } catch {
      // With stderr gone there is nowhere left to report to.
    }
  };
  /** @param {string} text */
  const tell = (text) => complain(host.encode(`yes: ${text}\n`));

  const ignored = inheritSignals(host);
  let failure = "standard output";
  try {
    const posix = host.env("POSIXLY_CORRECT") !== undefined;
    const command = parseArguments(rawArguments(host), { posix });
    if (command.action === "reject") {
      complain(command.message);
    } else if (command.action === "repeat") {
      const explain = command.explain ? tell : undefined;
      await runEngine(command.engine, { host, line: makeLine(command.operands), tell, explain });
    } else {
      failure = "write error";
      const { HELP, VERSION } = await import("./help.js");
      const text =
        command.action === "help" ? HELP : `yes (yes-ports) ${VERSION}\n${host.runtime}\n`;
      writeAll(host.stdout.write, host.encode(text));
      host.exit(0);
    }
  } catch (error) {
    const signal = { EPIPE: "SIGPIPE", EFBIG: "SIGXFSZ" }[codeOf(error) ?? ""];
    if (signal && !ignored.includes(signal)) await host.settleSignals();
    tell(error instanceof Refusal ? error.message : `${failure}: ${describe(error)}`);
  }
  return host.exit(1);
}
