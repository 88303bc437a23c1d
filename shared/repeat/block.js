const SPACE = 0x20;
const NEWLINE = 0x0a;
const Y = 0x79;

/**
 * @param {Uint8Array[]} operands
 * @returns {Uint8Array} The operands joined by spaces, or `y`, and a newline.
 */
export function makeLine(operands) {
  if (operands.length === 0) return Uint8Array.of(Y, NEWLINE);
  const line = new Uint8Array(operands.reduce((sum, operand) => sum + operand.length + 1, 0));
  line.fill(SPACE);
  let at = 0;
  for (const operand of operands) {
    line.set(operand, at);
    at += operand.length + 1;
  }
  line[at - 1] = NEWLINE;
  return line;
}

/**
 * @param {Uint8Array} line
 * @param {number} size A multiple of the line's length.
 */
export function makeBlock(line, size) {
  const block = new Uint8Array(size);
  block.set(line);
  for (let filled = line.length; filled < size; filled *= 2) block.copyWithin(filled, 0, filled);
  return block;
}
