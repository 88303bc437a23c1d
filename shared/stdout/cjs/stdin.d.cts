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

/**
 * An input that can be read with blocking calls or with `for await`. All the calls share one
 * position, and each flushes `stdout` before it waits. A failed read throws an error with its `code`.
 */
export interface Input {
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
  /** Closes a file before its end, and ends every loop over it. On `stdin`, it does nothing. */
  close(): void;
  /** Whether the input is a terminal. Unlike `process.stdin.isTTY`, asking leaves the descriptor as it is. */
  readonly isTerminal: boolean;
}

/** The standard input. Nothing is read until a call asks for it. */
export const stdin: Input;

/**
 * Opens a file or a named pipe, or returns `stdin` for `"-"`. The file is closed at the end of its
 * input. A missing file throws an error with the code `ENOENT`.
 * @param path A file's name, or a `file:` URL object.
 */
export function openInput(path: string | { readonly href: string }): Input;
