import {
  bindLibc,
  type Ffi,
  LIBRARY,
  type Libc,
  SIGNATURES,
  translate,
} from "../shared/sys/libc.js";
import { WRITE_SIGNATURES } from "../shared/sys/libc-write.js";

const open: Ffi["open"] = (signatures) => {
  const { dlopen, toArrayBuffer }: typeof import("bun:ffi") = require("bun:ffi");
  const names = { int: "i32", size: "u64", buffer: "ptr" } as const;
  const { symbols } = dlopen(LIBRARY, {
    ...translate(signatures, names, (args) => ({ args, returns: "i32" as const })),
    __errno_location: { args: [], returns: "ptr" },
  });
  const errno = new Int32Array(toArrayBuffer(symbols.__errno_location() ?? 0n, 0, 4));
  return { functions: symbols, errno: () => errno[0] as number };
};

const ffi: Ffi = { name: "bun:ffi", platform: `${process.platform}-${process.arch}`, open };

export const loadLibc = (): Libc => bindLibc(ffi, SIGNATURES);

export function loadWriteCalls() {
  try {
    return bindLibc(ffi, WRITE_SIGNATURES);
  } catch {
    return undefined;
  }
}
