// writer.js PORT ENGINE BYTES LINE: a port's own stdout code, with a block size of our choosing.
import { makeBlock, makeLine } from "../../shared/block.js";
import { writeAll } from "../../shared/write-all.js";

const [module = "", engine, bytes, text] = process.argv.slice(2);
/** @type {{ stdout: import("../../shared/host.js").Stdout }} */
const { stdout } = await import(`../../${module}`);
const block = makeBlock(makeLine([new TextEncoder().encode(text)]), Number(bytes));

if (engine === "native") await stdout.openNative().pour(() => block);
for (;;) writeAll(stdout.write, block);
