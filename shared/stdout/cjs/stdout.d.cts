/** A blocking output, like one of C's stdio streams. A failed write throws an error with its `code`. */
export interface Output {
  /** Writes the text or number, and a newline. */
  line(value: string | number): void;
  /** As a tag, writes the same bytes as with parentheses, and faster: no string is made. */
  line(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Writes text as UTF-8, or bytes. The bytes may be reused as soon as the call returns. */
  write(data: string | Uint8Array): void;
  /** As a tag, like `line` without the newline. */
  write(template: TemplateStringsArray, ...values: unknown[]): void;
  /** Returns when all that was written has reached the descriptor. */
  flush(): void;
  /** Unlike `process.stdout.isTTY`, asking leaves the descriptor as it is. */
  readonly isTerminal: boolean;
}

/** Batched while calls come fast, except on a terminal. It is flushed when the program is idle or ends. */
export const stdout: Output;

/** Unbuffered. It flushes `stdout` first, so that the two keep their order. */
export const stderr: Output;

/**
 * Replaces the quiet exit with status 141 when a reader leaves. The handler is called once for each
 * of `stdout` and `stderr`. If it returns, whatever is written to that one from then on is dropped.
 */
export function onBrokenPipe(
  handler: (error: Error & { code: "EPIPE" | "ECONNRESET" }, output: Output) => void,
): void;
