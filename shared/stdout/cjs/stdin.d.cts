/** This is `Uint8Array<ArrayBuffer>`, which web APIs ask for, written so that TypeScript before 5.7 can read it. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

/**
 * An input that can be read with blocking calls or with `for await`. All the calls share one
 * position, and each flushes `stdout` before it waits. A failed read throws an error with its `code`.
 */
export interface Input {
  /**
   * The remaining lines. `for...of` blocks the thread, and is fastest. `for await` lets timers and
   * signal handlers run. A line ends at `\n`, and one `\r` before that is removed too.
   */
  lines(): Iterable<string> & AsyncIterable<string>;
  /** The remaining bytes, in pieces as they arrive. No piece is empty, and the caller may keep them. */
  chunks(): Iterable<Bytes> & AsyncIterable<Bytes>;
  /** Blocks until the next line has arrived, and returns it. Returns `undefined` at the end. */
  line(): string | undefined;
  /** Blocks until the input ends, and returns the rest as text, with its line endings unchanged. */
  text(): string;
  /** Blocks until the input ends, and returns the remaining bytes. */
  bytes(): Bytes;
  /** Whether stdin is a terminal. Unlike `process.stdin.isTTY`, asking leaves the descriptor as it is. */
  readonly isTerminal: boolean;
}

/** The standard input. Nothing is read until a call asks for it. */
export const stdin: Input;
