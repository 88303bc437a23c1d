/**
 * Returns the name that TextDecoder needs for a file. An editor or a Windows shell may have saved it
 * as UTF-16, which a byte-order mark then shows. TextDecoder drops that mark.
 * @param {Buffer} bytes
 */
export const encodingOf = (bytes) =>
  ({ fffe: "utf-16le", feff: "utf-16be" })[bytes.toString("hex", 0, 2)] ?? "utf-8";
