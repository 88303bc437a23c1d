// Commands as a shell takes them.

/** @param {string} word */
const quote = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} argv For people to copy. A word with a control character takes bash's $'...'. */
export const shellLine = (argv) =>
  argv
    .map((word) =>
      /\p{Cc}/u.test(word)
        ? `$'${word.replace(/[\p{Cc}'\\]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)}'`
        : quote(word),
    )
    .join(" ");

/** @param {string[]} argv */
export const shellWords = (argv) => argv.map(quote).join(" ");
