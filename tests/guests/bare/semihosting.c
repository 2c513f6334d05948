/* picolibc's console, files, clock and arguments, with initialized data and a heap. */
#include <semihost.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

volatile int initialized = 41;

int main(void) {
    char *line = malloc(100);
    sys_semihost_get_cmdline(line, 100);
    printf("%d %.2f [%s]\n", initialized + 1, initialized / 4.0, line);
    for (int character; (character = getchar()) != '\n';) putchar(character - 'a' + 'A');
    sys_semihost_write0("\n");

    FILE *file = fopen("first", "w");
    fputs("written by the guest\n", file);
    fclose(file);
    file = fopen("first", "r");
    fseek(file, -6, SEEK_END);
    fputs(fgets(line, 100, file), stdout);
    fclose(file);
    fclose(fopen("doomed", "w"));
    printf("%d %d ", sys_semihost_rename("first", "second"), unlink("doomed"));
    printf("%d ", fopen("first", "r") == NULL);
    printf("%d %lu\n", sys_semihost_errno(), (unsigned long)time(NULL));
    exit(7);
}
