/* A program of named cases: `PROGRAM NAME` runs one, and prints "ok" if all its checks hold. */
#ifndef TEASIM_TESTS_GUESTS_LINUX_CASES_H
#define TEASIM_TESTS_GUESTS_LINUX_CASES_H

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, READ_WRITE = PROT_READ | PROT_WRITE };

struct named_case {
    const char *name;
    void (*run)(void);
};

#define CASE(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((used, section("cases"))) static struct named_case name##_case = {#name, name};  \
    static void name(void)

/* For what qemu-user 7.2 does not do as Linux does, or only teasim can promise. */
#define CASE_WITHOUT_QEMU CASE

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("line %d: %s is false; errno is %d\n", __LINE__, #condition, errno);            \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#define CHECK_FAILS(call, number) CHECK((errno = 0, (long)(call) == -1 && errno == (number)))

static inline char *map_pages(size_t count, int protection) {
    char *pages = mmap(NULL, count * PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    return pages;
}

static inline void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    CHECK(sigaction(number, &action, NULL) == 0);
}

static sigjmp_buf escape;
static siginfo_t caught;

static inline void catch_and_escape(int number, siginfo_t *info, void *context) {
    caught = *info;
    siglongjmp(escape, 1);
}

/* Checks that a statement raises a signal, whose details are then in `caught`. */
#define CHECK_RAISES(number, statement)                                                            \
    do {                                                                                           \
        handle(number, catch_and_escape, SA_ONSTACK);                                              \
        if (!sigsetjmp(escape, 1)) {                                                               \
            statement;                                                                             \
            CHECK(!"it raised " #number);                                                          \
        }                                                                                          \
    } while (0)

static inline int64_t nanoseconds(clockid_t clock) {
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* The start of a file, valid until the next call. */
static inline const char *contents_of(const char *path) {
    static char text[8192];
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, text, sizeof text - 1);
    CHECK(size >= 0 && close(file) == 0);
    text[size] = '\0';
    return text;
}

int main(int count, char **arguments) {
    extern struct named_case __start_cases[], __stop_cases[];
    for (struct named_case *one = __start_cases; count > 1 && one < __stop_cases; one++) {
        if (strcmp(one->name, arguments[1]) != 0) continue;
        one->run();
        puts("ok");
        return 0;
    }
    return 2;
}

#endif
