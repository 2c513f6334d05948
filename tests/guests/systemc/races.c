/* Makes write-backs, reads and system calls meet on the same lines. Exits with 0 if all is well. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 4, ROUNDS = 40, SIZE = 200 };

static int holds(const volatile char *bytes, char value) {
    for (int i = 0; i < SIZE; i++)
        if (bytes[i] != value) return 0;
    return 1;
}

/* The same offset in each page falls in the same sets of the L1. */
static int try_round(char *memory, const int ends[2], char value) {
    for (int page = 0; page < PAGES; page++) {
        if (!holds(memory + page * PAGE, 0)) return 0;
        memset(memory + page * PAGE, value + page, SIZE);
    }
    for (int page = 0; page < PAGES; page++) {
        char *from = memory + page * PAGE, *to = memory + (page + 1) % PAGES * PAGE;
        memset(to, -1, SIZE);
        memset(from, value, SIZE);
        if (write(ends[1], from, SIZE) != SIZE) return 0;
        memset(to, -2, SIZE);
        if (read(ends[0], to, SIZE) != SIZE || !holds(to, value) || !holds(from, value)) return 0;
        memset(to, -3, SIZE);
    }
    return 1;
}

int main(void) {
    int ends[2];
    if (pipe(ends)) return 1;
    for (int round = 1; round <= ROUNDS; round++) {
        char *memory =
            mmap(NULL, PAGES * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (!try_round(memory, ends, (char)round)) return 2;
        munmap(memory, PAGES * PAGE);
    }
    return 0;
}
