// Opens a file, a device or a named pipe. Deno's node:fs needs only permission to read that file.
import { fs } from "../platform/built-ins.js";
import { descriptorPrimitives } from "./descriptor.js";
import { withLine } from "./errors.js";
import { isNamedPipe, namedPipePrimitives } from "./named-pipe.js";
import { createSource } from "./source.js";

/** @import { Source } from "./source.js" */

/** @param {string} path */
function open(path) {
  try {
    return fs().openSync(path, "r");
  } catch (error) {
    throw withLine(Object(error));
  }
}

/** @param {string} path @returns {Source} */
export function openFileSource(path) {
  if (!isNamedPipe(path)) return createSource(path, descriptorPrimitives(open(path)));
  const absolute = path.startsWith("/") ? path : `${process.cwd()}/${path}`;
  return createSource(path, namedPipePrimitives(absolute));
}
