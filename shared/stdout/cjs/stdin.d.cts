/**
 * A blocking or awaited input. All the calls share one position, and each flushes `stdout` before
 * it waits. A failed read throws an error with its `code`.
 */
export interface Input {
  /**
   * The remaining lines. `for...of` blocks the thread, and is fastest. `for await` lets timers and
   * signal handlers run. A line ends at `\n`, and one `\r` before that is removed too.
   */
  lines(): Iterable<string> & AsyncIterable<string>;
  /** The remaining bytes, in pieces as they arrive. No piece is empty, and the caller may keep them. */
  chunks(): Iterable<Uint8Array> & AsyncIterable<Uint8Array>;
  /** Blocks until the next line has arrived, and returns it. Returns `undefined` at the end. */
  line(): string | undefined;
  /** Blocks until the input ends, and returns the rest as text, with its line endings unchanged. */
  text(): string;
  /** Blocks until the input ends, and returns the remaining bytes. */
  bytes(): Uint8Array;
  /** Whether stdin is a terminal. Unlike `process.stdin.isTTY`, asking leaves the descriptor as it is. */
  readonly isTerminal: boolean;
}

/** The standard input. Nothing is read until a call asks for it. */
export const stdin: Input;
