#include "cli/progress.h"

#include "base/number.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY = G_USEC_PER_SEC / 2, INTERVAL = G_USEC_PER_SEC / 5 };

#define CLEAR_TO_END "\033[K"
#define SAVE_CURSOR_STOP_WRAPPING "\0337\033[?7l"
#define WRAP_RESTORE_CURSOR "\033[?7h\0338"

struct progress progress_start(bool wanted) {
    const bool capable = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    const int64_t now = g_get_monotonic_time();
    return (struct progress){.enabled = wanted && capable, .start = now, .next = now + FIRST_DELAY};
}

static bool is_in_background(void) {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void progress_show(struct progress *progress, uint64_t cycles, uint64_t instructions) {
    const int64_t now = progress->enabled ? g_get_monotonic_time() : 0;
    if (now < progress->next) return;
    progress->next = now + INTERVAL;
    if (is_in_background()) return;

    const double seconds = (double)(now - progress->start) / G_USEC_PER_SEC;
    fprintf(
        stderr,
        SAVE_CURSOR_STOP_WRAPPING
        "teasim: %.0f s, %s cycles, %s instructions (%s/s); Ctrl-C keeps the profile" CLEAR_TO_END
            WRAP_RESTORE_CURSOR,
        seconds, number_brief((double)cycles).text, number_brief((double)instructions).text,
        number_brief((double)instructions / seconds).text);
    progress->shown = true;
}

void progress_clear(struct progress *progress) {
    if (progress->shown) fputs(CLEAR_TO_END, stderr);
    progress->shown = false;
}
