import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyOf } from "./project.js";

/** Returns a copy of the runner whose only tests are these, given as a map from a name to its code. */
export function suiteOf(files) {
  const folder = copyOf("test/run.js", "test/support");
  mkdirSync(join(folder, "test/some"));
  for (const [name, code] of Object.entries(files))
    writeFileSync(join(folder, `test/some/${name}.test.js`), code);
  return folder;
}

export const IMPORT_TAP = `import t from ${JSON.stringify(import.meta.resolve("tap"))};`;
export const PASS = 'console.log("# { total: 1, pass: 1 }");';
