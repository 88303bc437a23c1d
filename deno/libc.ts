import { bindLibc, type Ffi, LIBRARY, SIGNATURES, translate } from "../shared/sys/libc.js";
import { WRITE_SIGNATURES } from "../shared/sys/libc-write.js";

const ffi: Ffi = {
  name: "Deno.dlopen",
  platform: `${Deno.build.os}-${Deno.build.arch}`,
  open(signatures) {
    const names = { int: "i32", size: "usize", buffer: "buffer" } as const;
    const { symbols } = Deno.dlopen(LIBRARY, {
      ...translate(signatures, names, (parameters, symbol) => ({
        parameters,
        result: "i32" as const,
        optional: symbol === "statx",
      })),
      __errno_location: { parameters: [], result: "pointer" },
    });
    const location = symbols.__errno_location() as Deno.PointerObject;
    const errno = new Int32Array(Deno.UnsafePointerView.getArrayBuffer(location, 4));
    return { functions: symbols, errno: () => errno[0] as number };
  },
};

/**
 * The port asks before it uses a permission, because Deno would stop at a prompt for one that was
 * not granted.
 */
const granted = (permission: Deno.PermissionDescriptor): boolean =>
  Deno.permissions.querySync(permission).state === "granted";

const allowed = granted({ name: "ffi" });

function bind<S extends Parameters<Ffi["open"]>[0]>(signatures: S) {
  if (!allowed) throw new Error("Deno needs --allow-ffi");
  return bindLibc(ffi, signatures);
}

export const loadLibc = () => bind(SIGNATURES);

function bindAtStart() {
  try {
    return bind({ ...WRITE_SIGNATURES, signal: ["int", "size"] } as const);
  } catch {
    return undefined;
  }
}

/**
 * These C functions do what Deno's own calls cannot do exactly or quickly. They are few, because
 * binding each one slows the start by 0.2 ms.
 */
export const libc = bindAtStart();

/**
 * Reads /proc/self/cmdline through libc, because Deno itself opens /proc only under --allow-all.
 */
export function readCommandLine(): Uint8Array {
  const { open, read, close } = bind({ open: ["buffer", "int"], read: SIGNATURES.read } as const);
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
  // The launcher grants its own variable, so that plain yes need not bind getenv.
  if (!libc || variable.startsWith("YES_PORTS_")) return undefined;
  const { symbols } = Deno.dlopen(LIBRARY, {
    getenv: { parameters: ["buffer"], result: "pointer" },
  });
  const value = symbols.getenv(new TextEncoder().encode(`${variable}\0`));
  return value ? Deno.UnsafePointerView.getCString(value) : undefined;
}
