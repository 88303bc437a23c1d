// These are the stdout APIs that the probe tries. Every runtime loads this file, and the planner
// loads it to learn their names.
import { once } from "node:events";
import { writeSync } from "node:fs";

/**
 * `open` returns a function that writes one line. If that function returns a promise, the program
 * awaits it. `kind` names the only runtime that has the API.
 * @type {Record<string, { kind?: string, open: (line: Uint8Array, text: string) => () => unknown }>}
 */
export const APIS = {
  "console.log": { open: (_, text) => () => console.log(text) },
  "process.stdout.write": { open: (line) => () => void process.stdout.write(line) },
  "process.stdout.write, awaiting drain": {
    open: (line) => () => (process.stdout.write(line) ? undefined : once(process.stdout, "drain")),
  },
  "fs.writeSync": { open: (line) => () => void writeSync(1, line) },
  "Deno.stdout.write": { kind: "deno", open: (line) => () => void Deno.stdout.write(line) },
  "Deno.stdout.write, awaited": { kind: "deno", open: (line) => () => Deno.stdout.write(line) },
  "Deno.stdout.writeSync": { kind: "deno", open: (line) => () => void Deno.stdout.writeSync(line) },
  "Deno.stdout.writable, awaited": {
    kind: "deno",
    open(line) {
      const writer = Deno.stdout.writable.getWriter();
      return () => writer.write(line);
    },
  },
  "Bun.write": { kind: "bun", open: (line) => () => void Bun.write(Bun.stdout, line) },
  "Bun.write, awaited": { kind: "bun", open: (line) => () => Bun.write(Bun.stdout, line) },
  "FileSink.write": {
    kind: "bun",
    open(line) {
      const sink = Bun.stdout.writer();
      return () => void sink.write(line);
    },
  },
  "FileSink.write, awaiting flush": {
    kind: "bun",
    open(line) {
      const sink = Bun.stdout.writer();
      return () => Promise.all([sink.write(line), sink.flush()]);
    },
  },
};

export const LINE_BYTES = 1024;
