import { loadLibc } from "../../node/libc.js";
import { messageOf } from "../errors.js";

function bind() {
  try {
    return loadLibc(
      /** @type {const} */ ({
        cfmakeraw: ["buffer"],
        posix_fadvise: ["int", "size", "size", "int"],
        ptsname_r: ["int", "buffer", "size"],
        tcgetattr: ["int", "buffer"],
        tcsetattr: ["int", "int", "buffer"],
        unlockpt: ["int"],
      }),
    );
  } catch (error) {
    return messageOf(error);
  }
}

const binding = bind();

/** The Node port's FFI, with what the benchmarks need besides. */
export const libc = typeof binding === "string" ? undefined : binding;
export const whyNoLibc = typeof binding === "string" ? binding : "";
