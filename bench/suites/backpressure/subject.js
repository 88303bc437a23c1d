// subject.js API [LINES]: writes lines for ever, or that many and then exits at once.
import { APIS, LINE_BYTES } from "./apis.js";

const [api = "", lines = "Infinity"] = process.argv.slice(2);
const text = "y".repeat(LINE_BYTES - 1);
const write = APIS[api]?.open(new TextEncoder().encode(`${text}\n`), text);

for (let left = Number(lines); left > 0; left--) {
  const pending = write?.();
  if (pending) await pending;
}
process.exit(0);
