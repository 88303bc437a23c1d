// Numbers the lines of stdin with the library, in a loop that awaits each line.
import { stdout } from "../../../../shared/stdout/index.js";
import { stdin } from "../../../../shared/stdout/stdin.js";

let count = 0;
await stdout.batch(async () => {
  for await (const line of stdin.lines()) stdout.line`${++count} ${line}`;
});
