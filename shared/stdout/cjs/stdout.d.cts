/** A blocking output, like one of C's stdio streams. A failed write throws an error with its `code`. */
export interface Output {
  /** Writes the text or number, and a newline. */
  line(value: string | number | bigint): void;
  /** Writes an empty line. */
  line(): void;
  /** As a tag, writes the same bytes as with parentheses, and is faster for integers and short words. */
  line(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Writes text as UTF-8, or bytes. The bytes may be reused as soon as the call returns. */
  write(data: string | Uint8Array): void;
  /** As a tag, works like `line` but adds no newline. */
  write(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Returns when all that was written has reached the descriptor. A program seldom needs this. */
  flush(): void;
  /** True on a terminal. Unlike `process.stdout.isTTY`, asking does not change the descriptor. */
  readonly isTerminal: boolean;
}

/**
 * Standard output. It holds lines only during a long, fast burst of calls, and then for at most about
 * 20 ms. They stay in order with `console`, `process.stdout`, `process.stderr` and child processes.
 */
export const stdout: Output;

/** Standard error. It holds nothing, and first writes what `stdout` holds, so the two stay in order. */
export const stderr: Output;

/**
 * Replaces the quiet exit with status 141 when a reader leaves. The handler is called once for each
 * of `stdout` and `stderr`. If it returns, whatever is written to that one from then on is dropped.
 */
export function onBrokenPipe(
  handler: (error: Error & { code: "EPIPE" | "ECONNRESET" }, output: Output) => void,
): void;
