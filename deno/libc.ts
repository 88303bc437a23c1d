import { bindLibc, type Ffi, LIBRARY, translate } from "../shared/sys/libc.js";

const open: Ffi["open"] = (signatures) => {
  const names = { int: "i32", size: "usize", buffer: "buffer" } as const;
  const { symbols } = Deno.dlopen(LIBRARY, {
    ...translate(signatures, names, (parameters) => ({ parameters, result: "i32" as const })),
    __errno_location: { parameters: [], result: "pointer" },
  });
  const location = symbols.__errno_location() as Deno.PointerObject;
  const errno = new Int32Array(Deno.UnsafePointerView.getArrayBuffer(location, 4));
  return { functions: symbols, errno: () => Number(errno[0]) };
};

/** Using what has not been granted would stop at a prompt. */
const granted = (permission: Deno.PermissionDescriptor): boolean =>
  Deno.permissions.querySync(permission).state === "granted";

function bind() {
  try {
    if (!granted({ name: "ffi" })) throw new Error("Deno needs --allow-ffi");
    return bindLibc(
      { name: "Deno.dlopen", platform: `${Deno.build.os}-${Deno.build.arch}`, open },
      { open: ["buffer", "int"], statx: ["int", "buffer", "int", "int", "buffer"] } as const,
    );
  } catch (error) {
    return error as Error;
  }
}

// Bound at once, unlike on Node and Bun: Deno's own calls cannot do all that exact output needs.
const binding = bind();
export const libc = binding instanceof Error ? undefined : binding;

export function loadLibc(): NonNullable<typeof libc> {
  if (!libc) throw binding;
  return libc;
}

/** Deno itself opens /proc only under --allow-all. */
export function readCommandLine(): Uint8Array {
  const { open, read, close } = loadLibc();
  const fd = open(new TextEncoder().encode("/proc/self/cmdline\0"), 0);
  if (fd < 0) throw new Error("cannot open /proc/self/cmdline");
  let bytes = new Uint8Array(16384);
  for (let filled = 0; ; ) {
    const count = read(fd, bytes.subarray(filled), BigInt(bytes.length - filled));
    if (count <= 0) {
      close(fd);
      return bytes.subarray(0, filled);
    }
    filled += count;
    if (filled < bytes.length) continue;
    const larger = new Uint8Array(filled * 2);
    larger.set(bytes);
    bytes = larger;
  }
}

export function env(variable: string): string | undefined {
  if (granted({ name: "env", variable })) return Deno.env.get(variable);
  if (!libc) return undefined;
  const { symbols } = Deno.dlopen(LIBRARY, {
    getenv: { parameters: ["buffer"], result: "pointer" },
  });
  const value = symbols.getenv(new TextEncoder().encode(`${variable}\0`));
  return value ? Deno.UnsafePointerView.getCString(value) : undefined;
}
