// Each `in_*` function runs at the end of one awkward kind of call path.
#include <csetjmp>
#include <csignal>
#include <cstdlib>

#define KEEP extern "C" __attribute__((noipa))
#define NO_TAIL_CALL() __asm__ volatile("")

KEEP void in_tail_call() {}
KEEP void in_comparison() {}
KEEP void in_handler() {}
KEEP void in_recursion() {}
KEEP void in_destructor() {}
KEEP void in_catch() {}
KEEP void in_landing() {}
KEEP void in_main_again() {}

KEEP void forwards() {
    in_tail_call();
}

KEEP int compares(const void *, const void *) {
    in_comparison();
    return 0;
}

KEEP void sorts() {
    int pair[] = {1, 2};
    qsort(pair, 2, sizeof *pair, compares);
}

static sigjmp_buf landing;

KEEP void handles(int signal) {
    in_handler();
    if (signal == SIGUSR2) siglongjmp(landing, 1);
}

KEEP void signals() {
    static char own_stack[1 << 16];
    const stack_t stack = {own_stack, 0, sizeof own_stack};
    struct sigaction action = {};
    action.sa_handler = handles;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, nullptr);
    sigaction(SIGUSR1, &action, nullptr);
    sigaction(SIGUSR2, &action, nullptr);
    raise(SIGUSR1);
    if (!sigsetjmp(landing, 1)) raise(SIGUSR2);
    in_landing();
    NO_TAIL_CALL();
}

KEEP void recurses(int depth) {
    depth ? recurses(depth - 1) : in_recursion();
    NO_TAIL_CALL();
}

struct Guard {
    ~Guard() {
        in_destructor();
    }
};

KEEP void throws() {
    throw 1;
}

KEEP void guards() {
    Guard guard;
    throws();
}

KEEP void catches() {
    try {
        guards();
    } catch (int) {
        in_catch();
    }
}

int main() {
    forwards();
    sorts();
    signals();
    recurses(2000);
    catches();
    in_main_again();
}
