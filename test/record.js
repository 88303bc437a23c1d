// record.js [WORD]...: records the known programs whose names hold a WORD again, or all.
import { mkdirSync, rmSync } from "node:fs";
import { observe } from "../bench/check/observe.js";
import { cleanUp } from "../bench/process/cleanup.js";
import { KNOWN } from "./support/known-programs.js";
import { ENV } from "./support/project.js";
import { RECORDED, saveRecording } from "./support/recordings.js";

const words = process.argv.slice(2);
if (words.length === 0) rmSync(RECORDED, { recursive: true, force: true });
mkdirSync(RECORDED, { recursive: true });

for (const program of KNOWN) {
  if (words.length > 0 && !words.some((word) => program.name.includes(word))) continue;
  console.log(program.name);
  const { timeout = 10 } = program;
  saveRecording(program, await observe({ ...program.command(), env: ENV }, { timeout }));
}
await cleanUp();
