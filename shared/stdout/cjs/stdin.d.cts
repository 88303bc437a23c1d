/**
 * A `Buffer`. In a project that does not have Node's types, it is described as the
 * `Uint8Array<ArrayBuffer>` that it extends, written so that TypeScript before 5.7 can read it.
 */
export type Bytes = typeof globalThis extends { Buffer: { alloc(size: number): infer B } }
  ? B
  : ReturnType<typeof Uint8Array.of> & {
      toString(encoding?: string, start?: number, end?: number): string;
    };

/**
 * An iterator that also works with `for await`. `for...of`, `next` and helpers such as `take` block
 * the thread, and are fastest. `for await` lets timers and signal handlers run.
 */
export type InputIterator<T> = ReturnType<T[]["values"]> & {
  [Symbol.asyncIterator](): AsyncIterableIterator<T>;
};

export interface TextOptions {
  /** Any label that `TextDecoder` knows, such as `"windows-1252"` or `"utf-16le"`. The default is UTF-8. */
  encoding?: string | undefined;
  /** By default, invalid bytes throw `ERR_INPUT_INVALID_TEXT`. With `false`, they become U+FFFD. */
  fatal?: boolean | undefined;
}

export interface LineOptions extends TextOptions {
  /** Only this text ends a line. By default, a line ends at `\n`, `\r\n` or a lone `\r`. */
  separator?: string | undefined;
  /** Keeps each line's ending, and a byte order mark, so that the lines add up to the input. */
  keepEnds?: boolean | undefined;
}

export interface ByteLineOptions {
  /** These bytes end a line. A string stands for its UTF-8. The default is `"\n"`. */
  separator?: string | Uint8Array | undefined;
}

/** The calls that read one thing, without blocking. Calls that overlap are served in the order that they were made. */
export interface InputPromises {
  /** The next line, or `undefined` at the end. */
  line(options?: LineOptions): Promise<string | undefined>;
  /** All that is left, as text. */
  text(options?: TextOptions): Promise<string>;
  /** All the bytes that are left. */
  bytes(): Promise<Bytes>;
  /** Exactly `count` bytes, or `undefined` at the end. It rejects with `ERR_INPUT_TRUNCATED` if only some are left. */
  bytes(count: number): Promise<Bytes | undefined>;
}

/** What a failed call throws. The failure of a stream is the stream's own error instead. */
export interface InputError extends Error {
  code: string;
  /** The file's name, or else `"stdin"` or `"stream"`. */
  path: string;
  /** The number of the line that is invalid or too long, counted from 1. */
  line?: number;
}

/** The method that `using` calls. It is left out in a project whose `lib` has no `Symbol.dispose`. */
export type Disposal = Record<
  SymbolConstructor extends { readonly dispose: infer Key } ? Key & symbol : never,
  () => void
>;

/**
 * An input that can be read with blocking calls, `for await` or `promises`. A stream allows only the
 * last two. All the calls share one position, and each flushes `stdout` before it waits.
 */
export interface Input extends Disposal {
  /** The remaining lines, as text. */
  lines(options?: LineOptions): InputIterator<string>;
  /** The remaining lines, each with its ending and with no byte changed. The caller may keep them. */
  byteLines(options?: ByteLineOptions): InputIterator<Bytes>;
  /** The remaining bytes, in pieces as they arrive. No piece is empty, and the caller may keep them. */
  chunks(): InputIterator<Bytes>;
  /** Blocks until the next line has arrived, and returns it. Returns `undefined` at the end. */
  line(options?: LineOptions): string | undefined;
  /** Blocks until the input ends, and returns the rest as text, with its line endings unchanged. */
  text(options?: TextOptions): string;
  /** Blocks until the input ends, and returns the remaining bytes. */
  bytes(): Bytes;
  /**
   * Blocks until `count` bytes have arrived, and returns exactly those. Returns `undefined` at the end.
   * If only some are left, it throws `ERR_INPUT_TRUNCATED`, and they can still be read.
   */
  bytes(count: number): Bytes | undefined;
  readonly promises: InputPromises;
  /** Closes a file or releases a stream, and ends every call that waits for it. On `stdin`, it does nothing. */
  close(): void;
  /** Whether the input is a terminal. Unlike `process.stdin.isTTY`, asking leaves the descriptor as it is. */
  readonly isTerminal: boolean;
}

/** The standard input. Nothing changes until a call reads it. The first read does what `register` does. */
export const stdin: Input;

/**
 * Opens a file, a named pipe or a stream, or returns `stdin` for `"-"`. A file is closed at the end of
 * its input. A missing file throws an error with the code `ENOENT`.
 * @param origin A file's name, a `file:` URL object, an async iterable of bytes, or a web stream.
 */
export function openInput(
  origin:
    | string
    | { readonly href: string }
    | AsyncIterable<Uint8Array>
    | { getReader(): unknown; readonly locked: boolean },
): Input;
