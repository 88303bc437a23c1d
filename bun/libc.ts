import { bindLibc, type Ffi, LIBRARY, type Libc, translate } from "../shared/sys/libc.js";

const open: Ffi["open"] = (signatures) => {
  const { dlopen, toArrayBuffer }: typeof import("bun:ffi") = require("bun:ffi");
  const names = { int: "i32", size: "u64", buffer: "ptr" } as const;
  const { symbols } = dlopen(LIBRARY, {
    ...translate(signatures, names, (args) => ({ args, returns: "i32" as const })),
    __errno_location: { args: [], returns: "ptr" },
  });
  const errno = new Int32Array(toArrayBuffer(symbols.__errno_location() ?? 0n, 0, 4));
  return { functions: symbols, errno: () => Number(errno[0]) };
};

export const loadLibc = (): Libc =>
  bindLibc({ name: "bun:ffi", platform: `${process.platform}-${process.arch}`, open });
