// server.js blocking|non-blocking FILE1 FILE2: answers /P1 and /P2 with the length of a file that
// it has just read, and /trace with the order in which things happened.
import { readFileSync, writeSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const [manner, ...files] = process.argv.slice(2);
/** @type {string[]} */
const trace = [];

const server = createServer(async ({ url = "" }, response) => {
  const name = url.slice(1);
  const file = files[["P1", "P2"].indexOf(name)];
  if (!file) return response.end(JSON.stringify(trace.splice(0)));
  trace.push(`${name} starts`);
  const bytes = manner === "blocking" ? readFileSync(file) : await readFile(file);
  trace.push(`${name} ends`);
  return response.end(JSON.stringify(bytes.length));
});

server.listen(0, "127.0.0.1", () => writeSync(1, `${JSON.stringify(server.address())}\n`));
