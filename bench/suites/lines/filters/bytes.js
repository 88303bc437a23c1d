// Numbers the lines of stdin with the library, and never decodes them.
import { stdout } from "../../../../shared/stdout/index.js";
import { stdin } from "../../../../shared/stdout/stdin.js";

let count = 0;
stdout.batch(() => {
  for (const line of stdin.byteLines()) {
    stdout.write`${++count} `;
    stdout.write(line);
  }
});
