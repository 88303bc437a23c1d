// Says how a runtime best encodes one value of a template.

/**
 * Returns a function that puts text at an offset, and returns the offset after it. Only Bun has one,
 * because only there is that quicker than joining the value to its neighbours.
 * @param {Uint8Array} buffer
 * @returns {((at: number, text: string) => number) | undefined}
 */
export function quickEncoderInto({ buffer }) {
  if (!("Bun" in globalThis)) return undefined;
  const bytes = Object(Buffer.from(buffer));
  return (at, text) => at + bytes.utf8Write(text, at);
}
