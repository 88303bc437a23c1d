// This is the program that the probe watches. Usage: subject.js API [LINES]
// It writes lines for ever with that API. Given LINES, it writes that many and exits at once.
import { APIS, LINE_BYTES } from "./apis.js";

const [api = "", lines = "Infinity"] = process.argv.slice(2);
const text = "y".repeat(LINE_BYTES - 1);
const write = APIS[api]?.open(new TextEncoder().encode(`${text}\n`), text);

for (let left = Number(lines); left > 0; left--) {
  const pending = write?.();
  if (pending) await pending;
}
process.exit(0);
