/** A blocking output, like one of C's stdio streams. A failed write throws an error with its `code`. */
export interface Output {
  /** Writes the text or number, and a newline. */
  line(value: string | number | bigint, ...none: never[]): void;
  /** Writes an empty line. */
  line(...none: never[]): void;
  /** As a tag, writes the same bytes as with parentheses. In a batch it is faster for integers. */
  line(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Writes text as UTF-8, or bytes. The bytes may be reused as soon as the call returns. */
  write(data: string | Uint8Array, ...none: never[]): void;
  /** As a tag, works like `line` but adds no newline. */
  write(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Writes all that a batch holds. Outside a batch there is nothing to write. */
  flush(): void;
  /** True on a terminal. Unlike `process.stdout.isTTY`, asking does not change the descriptor. */
  readonly isTerminal: boolean;
}

export interface Stdout extends Output {
  /**
   * Runs the function, and lets the lines that it prints share system calls. It returns or throws what
   * the function does. A kill loses what a batch holds, and a child process or a direct write can
   * overtake it unless you call `flush()` first.
   */
  batch<T>(action: () => PromiseLike<T>): Promise<T>;
  batch<T>(action: () => T): T;
}

/** Standard output. Outside `batch`, the system has each call's bytes when the call returns. */
export const stdout: Stdout;

/** Standard error. It holds nothing, and first writes what `stdout` holds, so the two stay in order. */
export const stderr: Output;

/**
 * Replaces the quiet exit with status 141 when a reader leaves. The handler is called once for each
 * of `stdout` and `stderr`. If it returns, whatever is written to that one from then on is dropped.
 */
export function onBrokenPipe(
  handler: (error: Error & { code: "EPIPE" | "ECONNRESET" }, output: Output) => void,
): void;
