/* Makes a bare-metal program profile itself. Linked with --wrap=main, it runs
 *
 *     PROGRAM PERIOD [ARGUMENTS]
 *
 * with the sampler on, and leaves the handler's buffer in the file samples.bin. */
#include "sampler.h"
#include "workload.h"

#include <fcntl.h>
#include <unistd.h>

enum { MSTATUS_MIE = 1 << 3 };

#define CSR_WRITE(csr, value) __asm__ volatile("csrw " csr ", %0" : : "r"(value) : "memory")
#define TEXT_OF(token) #token
#define TEXT(macro) TEXT_OF(macro)

int __real_main(int argc, char **argv);
void sample_handler(void);

/* picolibc leaves this section as it finds it, so start-up spends no time on it. */
__attribute__((section(".preserve"),
               aligned(LINE_BYTES))) char samples[MOST_SAMPLES * SAMPLE_BYTES];

static void start_sampling(long period) {
    CSR_WRITE("mtvec", sample_handler);
    CSR_WRITE("mscratch", samples);
    CSR_WRITE("mie", 1L << SAMPLE_INTERRUPT);
    __asm__ volatile("csrsi mstatus, %0" : : "i"(MSTATUS_MIE));
    CSR_WRITE(TEXT(CSR_PERIOD), period);
}

/* Returns the bytes of samples taken. */
static size_t stop_sampling(void) {
    const char *end;
    CSR_WRITE(TEXT(CSR_PERIOD), 0);
    CSR_WRITE("mie", 0);
    __asm__ volatile("csrr %0, mscratch" : "=r"(end));
    return end - samples;
}

int __wrap_main(int argc, char **argv) {
    /* Only an older picolibc puts a name before the arguments. */
    const int first = argc > 0 && strcmp(argv[0], "program-name") == 0;
    const long period =
        argument(argc, argv, first, (struct parameter){"the period", 0, 2003, 1 << 30});
    start_sampling(period);
    const int status = __real_main(argc - first, argv + first);
    const size_t size = stop_sampling();

    const int file = open("samples.bin", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    const bool saved = file >= 0 && write(file, samples, size) == (ssize_t)size && close(file) == 0;
    return status | verdict(saved, "the samples are saved");
}
