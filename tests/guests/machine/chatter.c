/* Prints a line, then goes on for ever: computing, or with an argument, as that says. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "compute";
    for (volatile long i = 0;; i++) {
        if (i == 0 || strcmp(mode, "print") == 0) write(STDOUT_FILENO, "ready\n", 6);
        if (strcmp(mode, "read") == 0) getchar();
        if (strcmp(mode, "crash") == 0) *(volatile int *)8 = 1;
        if (strcmp(mode, "sleep") == 0) return sleep(3600) + 7;
    }
}
