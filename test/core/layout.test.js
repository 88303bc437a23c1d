// Imports point one way.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { ROOT } from "../support/project.js";

/** Every static import in a folder, as "file -> target". */
const importsOf = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => /\.[jt]s$/.test(file))
    .map((file) => join(folder, file))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), "utf8").matchAll(/ from "([^"]+)";$/gm)].map(
        ([, target]) =>
          `${file} -> ${target.startsWith(".") ? join(dirname(file), target) : target}`,
      ),
    );

for (const [folder, forbidden] of Object.entries({
  shared: /-> (?!shared\/)/,
  node: /-> (?!shared\/|node[/:])/,
  deno: /-> (?!shared\/|deno\/)/,
  bun: /-> (?!shared\/|bun[/:])/,
  lessons: /-> (?!node:|bun:|@std\/)/,
  "bench/run": /-> bench\/(shootout|sizes|ladder|backpressure|reads|report)\//,
  "bench/report": /-> bench\/(shootout|sizes|ladder|backpressure|reads|run)\//,
  bench: /\/present\.js -> bench\/run\//,
})) {
  const imports = importsOf(folder);
  t.ok(imports.length > 0);
  t.same(
    imports.filter((line) => forbidden.test(line)),
    [],
    folder,
  );
}
