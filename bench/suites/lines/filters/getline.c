// Numbers the lines of stdin as a C program would.
#include <stdio.h>

int main(void) {
  char *line = NULL;
  size_t capacity = 0;
  for (long count = 1; getline(&line, &capacity, stdin) > 0; count++) printf("%ld %s", count, line);
  return ferror(stdin) || fflush(stdout) || ferror(stdout);
}
