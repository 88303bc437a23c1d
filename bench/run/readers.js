// A reader consumes stdin and prints "seconds bytes" on stderr every TICK, from its first byte on.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { BadInput } from "../errors.js";
import { firstLineOf } from "./processes.js";
import { onPath, ROOT } from "./programs.js";
import { whyNoLibc } from "./system-calls.js";

/** pv's shortest interval, in seconds. */
export const TICK = 0.1;

/** @typedef {{ name: string, argv: string[], missing?: string }} Reader */

/** @param {"splice" | "copy"} mode */
const builtIn = (mode) => [
  process.execPath,
  join(ROOT, "bench/run/built-in-reader.js"),
  mode,
  `${TICK}`,
];

/**
 * @param {NonNullable<import("../options.js").Options["reader"]>} names
 * @param {import("../options.js").Options["pin"]} pin
 */
export async function findReaders(names, pin) {
  for (const cpu of Object.values(pin ?? {})) {
    const { error, status } = spawnSync("taskset", ["-c", cpu, "true"]);
    if (error) throw new BadInput("--pin needs taskset, from util-linux");
    if (status !== 0) throw new BadInput(`--pin: CPU ${cpu} is not available`);
  }

  const [pv] = onPath("pv");
  /** @type {Map<string, Reader>} */
  const readers = new Map();
  for (const name of names) {
    /** @type {Reader} */
    let reader = { name: "built-in", argv: builtIn("copy") };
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
    software: version ? [{ name: "pv", version }] : [],
    notes: readers.has("built-in")
      ? [
          "pv is not installed, so a built-in reader stood in for it. Get pv with: apt install pv (or dnf, or brew).",
        ]
      : [],
  };
}

/**
 * For the benchmarks that take one reader.
 * @param {import("../options.js").Options} options
 */
export async function findReader({ reader: names = ["pv"], pin }) {
  if (new Set(names).size > 1) throw new BadInput("--reader: only the shootout takes several");
  const { readers, ...about } = await findReaders(names, pin);
  return { reader: /** @type {Reader} */ (readers[0]), ...about };
}
