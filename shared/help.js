export const VERSION = "1.0.0";

export const HELP = `Usage: yes [STRING]...
  or:  yes OPTION
Print the STRINGs, joined by spaces, as a line, until stopped. The default is 'y'.

  --engine=NAME  how to write:
                   auto       zero-copy for a fast pipe, else sync (default)
                   native     Node Readable, Deno.stdout.write or Bun.write
                   sync       blocking writes
                   zero-copy  tee(2) into a pipe; needs Linux and FFI
  --explain      say on stderr which engine and block size were chosen, and why
  --help         show this help
  --version      show the version

Put -- before a STRING that starts with a dash.
`;
