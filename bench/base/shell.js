// Quotes commands for a shell.

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} argv @returns {string} One line that a person can paste into any POSIX shell. */
export const shellLine = (argv) =>
  argv
    .map((word) =>
      /\p{Cc}/u.test(word)
        ? `"$(printf ${quote(word.replace(/[\p{Cc}%\\]|^-/gu, (letter) => [...Buffer.from(letter)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")))})"`
        : quote(word),
    )
    .join(" ");

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");
