/** A small seeded generator (xorshift32). */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const int = (low, high) => low + Math.floor(next() * (high - low + 1));
  return { next, int, pick: (items) => items[int(0, items.length - 1)] };
}

/** Text with no period, so that a repeated or a lost piece shows. With its newline it is `bytes` long. */
export function textOf(bytes) {
  const random = seeded(bytes);
  const letters = Buffer.alloc(bytes - 1);
  for (let i = 0; i < letters.length; i++) letters[i] = random.int(97, 122);
  return letters.toString("latin1");
}

const WINDOW = 2 ** 20;

/** Returns a function that throws unless each chunk continues the repeated line. */
export function checker(text) {
  const line = Buffer.concat([Buffer.from(text), Buffer.from("\n")]);
  const expected = Buffer.alloc(WINDOW + line.length, line);
  let offset = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; at += WINDOW) {
      const piece = chunk.subarray(at, at + WINDOW);
      const wanted = expected.subarray(offset % line.length).subarray(0, piece.length);
      if (!wanted.equals(piece)) {
        throw new Error(
          `wrong byte at ${offset + piece.findIndex((byte, i) => byte !== wanted[i])}`,
        );
      }
      offset += piece.length;
    }
    return offset;
  };
}
