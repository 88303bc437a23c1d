// port-driver.js REQUEST: runs a port's stdout code, and reports on stderr in lines of JSON.
import { availableParallelism } from "node:os";
import { makeBlock, makeLine } from "../../shared/repeat/block.js";
import { EngineUnavailable, runEngine } from "../../shared/repeat/engines.js";
import { writeAll } from "../../shared/stdout/write-all.js";
import { describe } from "../../shared/sys/errno.js";

/** @import { EngineName } from "../../shared/repeat/engines.js" */
/** @import { Decision, Output } from "../../shared/repeat/job.js" */

/**
 * @typedef {object} Request
 * @property {{ stdout: string, libc: string }} port Its modules, from the project's root.
 * @property {EngineName} engine
 * @property {string} line
 * @property {number} [blockBytes] A fixed size, in place of the engine's own choice.
 */

/** @typedef {Decision | { kind: "unavailable", reason: string }} Report */

/** @type {Request} */
const { port, engine, line: text, blockBytes } = JSON.parse(String(process.argv[2]));
/** @type {Pick<Output, "stdout">} */
const { stdout } = await import(`../../${port.stdout}`);
/** @type {Output["loadLibc"]} */
const loadLibc = async () => (await import(`../../${port.libc}`)).loadLibc();
const line = makeLine([new TextEncoder().encode(text)]);

if (blockBytes) {
  const block = makeBlock(line, blockBytes);
  if (engine === "native") await stdout.openNative(line.length).writeForever(block);
  for (;;) writeAll(stdout.write, block);
}

/** @param {Report} report */
const explain = (report) => console.error(JSON.stringify(report));
try {
  await runEngine(engine, {
    stdout,
    loadLibc,
    cores: availableParallelism,
    now: () => performance.now(),
    line,
    explain,
  });
} catch (error) {
  if (!(error instanceof EngineUnavailable)) throw error;
  explain({ kind: "unavailable", reason: describe(error.cause) });
}
