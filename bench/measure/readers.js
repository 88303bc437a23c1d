// A reader consumes stdin and prints "seconds bytes" on stderr every TICK, from its first byte on.
import { join } from "node:path";
import { BadInput } from "../base/errors.js";
import { firstLineOf } from "../process/child.js";
import { ROOT } from "../process/commands.js";
import { TICK } from "../process/limits.js";
import { findOrInstall } from "../process/programs.js";
import { system } from "../process/system/index.js";
import { whyNoLibc } from "../process/system/libc.js";

/** @typedef {{ writer: string, reader: string }} Pin The CPU of each. */
/** @typedef {{ name: string, argv: string[], missing?: string }} Reader */

/** @param {"splice" | "copy"} mode */
const builtIn = (mode) => [
  process.execPath,
  join(ROOT, "bench/measure/built-in-reader.js"),
  mode,
  `${TICK}`,
];

/**
 * @param {("pv" | "pv-C" | "drain")[]} names
 * @param {Pin | undefined} pin
 */
export async function findReaders(names, pin) {
  for (const cpu of Object.values(pin ?? {})) {
    const problem = system.whyNotPinnable(cpu);
    if (problem) throw new BadInput(`--pin: ${problem}`);
  }

  const needsPv = names.some((name) => name !== "drain");
  const { path: pv } = needsPv ? await findOrInstall("pv", ["scripts/install-pv.sh"]) : {};
  const copier = { name: "built-in", argv: builtIn("copy") };
  /** @type {Map<string, Reader>} */
  const readers = new Map();
  for (const name of names) {
    /** @type {Reader} */
    let reader = copier;
    if (name === "drain") {
      reader = { name, argv: builtIn("splice"), ...(whyNoLibc && { missing: whyNoLibc }) };
    } else if (pv) {
      const copy = name === "pv-C" ? ["-C"] : [];
      reader = {
        name: ["pv", ...copy].join(" "),
        argv: [pv, "-n", "-b", "-t", "-W", "-i", `${TICK}`, ...copy],
      };
    }
    readers.set(reader.name, reader);
  }
  const version = pv && /\d\S*/.exec(await firstLineOf([pv, "--version"]))?.[0];
  return {
    readers: [...readers.values()],
    copier,
    software: version ? [{ name: "pv", version }] : [],
    notes: readers.has("built-in")
      ? ["pv is not installed, so a stand-in that copies every byte read the pipe."]
      : [],
  };
}
