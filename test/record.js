// record.js [WORD]...: records the known programs whose names hold a WORD again, or all of them.
import { mkdirSync, rmSync } from "node:fs";
import { record } from "../bench/check/conduct/record.js";
import { cleanUp } from "../bench/process/cleanup.js";
import { KNOWN } from "./support/known-programs.js";
import { guardMemory } from "./support/memory-guard.js";
import { ENV } from "./support/project.js";
import { outputOf, RECORDED, saveRecording } from "./support/recordings.js";

guardMemory();
const words = process.argv.slice(2);
if (words.length === 0) rmSync(RECORDED, { recursive: true, force: true });
mkdirSync(RECORDED, { recursive: true });

for (const program of KNOWN) {
  if (words.length > 0 && !words.some((word) => program.name.includes(word))) continue;
  console.log(program.name);
  const { timeout = 10, expect } = program;
  const { argv, stdin } = program.command();
  const settings = { timeout, expected: expect && outputOf(expect) };
  saveRecording(program, await record({ argv, stdin, env: ENV }, settings));
}
await cleanUp();
