// Numbers the lines of stdin with the library, in a loop that blocks.
import { stdout } from "../../../../shared/stdout/index.js";
import { stdin } from "../../../../shared/stdout/stdin.js";

let count = 0;
stdout.batch(() => {
  for (const line of stdin.lines()) stdout.line`${++count} ${line}`;
});
