// record.js [WORD]...: records the known programs whose names hold a WORD again, or all of them.
import { mkdirSync, rmSync } from "node:fs";
import { observe } from "../bench/check/index.js";
import { cleanUp } from "../bench/process/cleanup.js";
import { KNOWN } from "./support/known-programs.js";
import { ENV } from "./support/project.js";
import { outputOf, RECORDED, saveRecording } from "./support/recordings.js";

const words = process.argv.slice(2);
if (words.length === 0) rmSync(RECORDED, { recursive: true, force: true });
mkdirSync(RECORDED, { recursive: true });

for (const program of KNOWN) {
  if (words.length > 0 && !words.some((word) => program.name.includes(word))) continue;
  console.log(program.name);
  const { timeout = 10, expect } = program;
  const { argv, stdin } = program.command();
  const settings = { timeout, expected: expect && outputOf(expect) };
  saveRecording(program, await observe({ argv, stdin, env: ENV }, settings));
}
await cleanUp();
