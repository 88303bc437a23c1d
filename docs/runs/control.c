// The ports' zero-copy trick in plain C. The manual races it as a control, which shows how much of
// the ports' speed is the kernel's. It is no `yes`: it prints only y, only into a pipe, and only on
// Linux. It also lacks the ports' pacing, and so it blocks whenever the pipe is full.
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

// A socket keeps at most 32 KiB in one piece. A block just short of that makes the pieces start at
// varied addresses, which a reader copies much faster on some processors.
#define BLOCK_BYTES 32704
// This is the most that Linux gives a pipe without privileges. It stands for 256 slots.
#define PIPE_BYTES (1 << 20)

// Returns a pipe that is full of wide slots. A socket stores its bytes in large pieces, and splice
// moves each piece into one slot.
static int make_source(void) {
  static char block[BLOCK_BYTES];
  for (int i = 0; i < BLOCK_BYTES; i++) block[i] = "y\n"[i % 2];

  int source[2], sockets[2];
  if (pipe2(source, O_NONBLOCK) || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets)) err(1, "set-up");
  // If Linux refuses, the source is smaller, and the output is just as exact.
  fcntl(source[1], F_SETPIPE_SZ, PIPE_BYTES);
  for (;;) {
    if (write(sockets[0], block, BLOCK_BYTES) != BLOCK_BYTES) err(1, "write");
    ssize_t moved = splice(sockets[1], NULL, source[1], NULL, BLOCK_BYTES, 0);
    if (moved < 0 && errno != EAGAIN) err(1, "splice");
    if (moved == BLOCK_BYTES) continue;
    // tee would take the source's O_NONBLOCK to mean that it must not wait for stdout.
    if (fcntl(source[0], F_SETFL, 0)) err(1, "fcntl");
    return source[0];
  }
}

int main(void) {
  int source = make_source();
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
  for (;;) {
    ssize_t sent = tee(source, STDOUT_FILENO, INT_MAX, 0);
    if (sent < 0) err(1, "tee");
    // The next tee starts at the front of the source again, so a line that was cut is finished here.
    if (sent % 2 == 1 && write(STDOUT_FILENO, "\n", 1) != 1) err(1, "write");
  }
}
