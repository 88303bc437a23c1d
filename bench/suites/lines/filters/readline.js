// Numbers the lines of stdin in the usual way.
import { createInterface } from "node:readline";

let count = 0;
for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity }))
  console.log(`${++count} ${line}`);
