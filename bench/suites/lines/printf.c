// printf KIND COUNT: prints the lines of ways.js as a C program would.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *PARTS[] = {"bolt", "washer", "hinge", "bracket", "nut", "spring", "gasket"};
static const char *DESKS[] = {"orders", "returns", "accounts", "dispatch", "purchasing"};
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
  else if (!strcmp(kind, "long strings")) {
    // These are made beforehand, as they are in ways.js.
    char paths[7][64], addresses[5][64];
    for (int i = 0; i < 7; i++)
      sprintf(paths[i], "/srv/warehouse/catalogue/fasteners/%s/drawing.svg", PARTS[i]);
    for (int i = 0; i < 5; i++)
      sprintf(addresses[i], "%s.north-depot@warehouse.example.com", DESKS[i]);
    for (int n = 1; n <= last; n++) printf("%s\t%s\n", paths[n % 7], addresses[n % 5]);
  } else
    for (int n = 1; n <= last; n++) printf("Größe %d: 日本語 %s\n", n, HERD + 4 * (6 - n % 7));
  return fflush(stdout) || ferror(stdout);
}
