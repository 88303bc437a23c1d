// printf KIND COUNT: the lines of ways.js, as a C program would print them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *PARTS[] = {"bolt", "washer", "hinge", "bracket", "nut", "spring", "gasket"};
static const char *HERD = "🐢🐢🐢🐢🐢🐢🐢🐢";

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  const char *kind = argv[1];
  const int last = atoi(argv[2]);
  if (!strcmp(kind, "numbers"))
    for (int n = 1; n <= last; n++) printf("%d\n", n);
  else if (!strcmp(kind, "CSV"))
    for (int n = 1; n <= last; n++) printf("%d,item %d,%s\n", n, n % 1000, PARTS[n % 7]);
  else if (!strcmp(kind, "JSON"))
    for (int n = 1; n <= last; n++)
      printf("{\"id\":%d,\"name\":\"crate\",\"shelf\":\"upper left\",\"ok\":true}\n", n);
  else
    for (int n = 1; n <= last; n++) printf("Größe %d: 日本語 %s\n", n, HERD + 4 * (6 - n % 7));
  return fflush(stdout) || ferror(stdout);
}
