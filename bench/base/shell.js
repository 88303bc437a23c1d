// Quotes commands for a shell.

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string} letter @returns {string} Its bytes, as printf(1) takes them. */
const inOctal = (letter) =>
  [...Buffer.from(letter)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");

/** `$(...)` drops the newlines at the end of what it captures. Every shell starts with a space, a tab and a newline in IFS. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
const NEWLINE = '"${IFS#??}"';

/** @param {string} word @returns {string} The word, quoted so that no control character is in the line itself. */
function onOneLine(word) {
  const kept = word.split("").findLastIndex((letter) => letter !== "\n") + 1;
  if (kept < word.length)
    return onOneLine(word.slice(0, kept)) + NEWLINE.repeat(word.length - kept);
  if (!/\p{Cc}/u.test(word)) return quote(word);
  return `"$(printf ${quote(word.replace(/[\p{Cc}%\\]|^-/gu, inOctal))})"`;
}

/** @param {string[]} argv @returns {string} One line that a person can paste into any POSIX shell. */
export const shellLine = (argv) => argv.map(onOneLine).join(" ");

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");
