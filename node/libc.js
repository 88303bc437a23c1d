import { bindLibc, LIBRARY, SIGNATURES, translate } from "../shared/sys/libc.js";

/** @typedef {import("../shared/sys/libc.js").Ffi["open"]} Open */

const nodeModule = () => process.getBuiltinModule("node:module");
const platform = `${process.platform}-${process.arch}`;

/** @type {Open} */
function openBuiltin(signatures) {
  // Loading node:ffi warns that it is experimental, and yes must leave stderr empty.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const ffi = process.getBuiltinModule("node:ffi");
    const names = /** @type {const} */ ({ int: "i32", size: "u64", buffer: "pointer" });
    const { functions } = ffi.dlopen(LIBRARY, {
      ...translate(signatures, names, (types) => ({ arguments: types, return: "i32" })),
      __errno_location: { arguments: [], return: "pointer" },
    });
    const errno = new Int32Array(ffi.toArrayBuffer(functions.__errno_location(), 4, false));
    return { functions, errno: () => /** @type {number} */ (errno[0]) };
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** @type {Open} */
function openKoffi(signatures) {
  let koffi;
  try {
    koffi = nodeModule().createRequire(import.meta.url)("koffi");
  } catch {
    throw new Error("this Node has no node:ffi, and koffi does not load (npm install)");
  }
  const library = koffi.load(LIBRARY);
  const names = { int: "int", size: "size_t", buffer: "void *" };
  const functions = translate(signatures, names, (types, name) => library.func(name, "int", types));
  return { functions, errno: () => koffi.errno() };
}

/**
 * @template {import("../shared/sys/libc.js").Signatures} [S={}]
 * @param {S} [more] Functions wanted beside the usual ones.
 */
export function loadLibc(more) {
  const signatures = /** @type {typeof SIGNATURES & S} */ ({ ...SIGNATURES, ...more });
  try {
    return bindLibc({ name: "node:ffi", platform, open: openBuiltin }, signatures);
  } catch (error) {
    const hasBuiltin = nodeModule().isBuiltin("node:ffi");
    // koffi would get round the permission model, or fail for a reason that hides this one.
    if (process.permission && hasBuiltin) throw new Error("Node needs --allow-ffi");
    try {
      return bindLibc({ name: "koffi", platform, open: openKoffi }, signatures);
    } catch (koffiError) {
      throw hasBuiltin ? error : koffiError;
    }
  }
}
