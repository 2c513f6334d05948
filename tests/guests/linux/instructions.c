/* Where the core and the operating system meet: faults, pages and code made at run time. */
#include "cases.h"

#include <fenv.h>
#include <ucontext.h>

enum { RETURN = 0x00008067 };

static uint32_t load_a0(int value) {
    return (uint32_t)value << 20 | 0x00000513;
}

static void write_function(char *at, int result) {
    uint32_t code[] = {load_a0(result), RETURN};
    memcpy(at, code, sizeof code);
}

static int call(const char *code) {
    return ((int (*)(void))code)();
}

CASE(code_is_rewritten_in_place) {
    char *code = map_pages(1, READ_WRITE | PROT_EXEC);
    for (int i = 0; i < 20; i++) {
        write_function(code, i);
        if (i % 2)
            __asm__ volatile("fence.i" ::: "memory");
        else
            __builtin___clear_cache(code, code + 8);
        CHECK(call(code) == i);
    }
}

CASE(code_is_replaced_through_new_mappings) {
    for (int i = 0; i < 5; i++) {
        char *code = map_pages(1, READ_WRITE);
        write_function(code, i);
        CHECK_RAISES(SIGSEGV, call(code));
        CHECK(mprotect(code, PAGE, PROT_READ | PROT_EXEC) == 0 && call(code) == i);
        CHECK(munmap(code, PAGE) == 0);
    }
}

CASE(instruction_crosses_a_page) {
    char *code = map_pages(2, READ_WRITE | PROT_EXEC);
    write_function(code + PAGE - 2, 42);
    __builtin___clear_cache(code, code + 2 * PAGE);
    CHECK(call(code + PAGE - 2) == 42);
    CHECK(mprotect(code + PAGE, PAGE, PROT_NONE) == 0);
    CHECK_RAISES(SIGSEGV, call(code + PAGE - 2));
    CHECK(caught.si_addr == code + PAGE);
}

static uint64_t load(const char *address) {
    uint64_t value;
    __asm__ volatile("ld %0, 0(%1)" : "=r"(value) : "r"(address) : "memory");
    return value;
}

static void store(char *address, uint64_t value) {
    __asm__ volatile("sd %0, 0(%1)" : : "r"(value), "r"(address) : "memory");
}

CASE(access_crosses_into_untouched_pages) {
    for (int before = 1; before < 8; before++) {
        char *boundary = map_pages(4, READ_WRITE) + PAGE;
        store(boundary - before, 0x0807060504030201);
        CHECK(boundary[-1] == before && boundary[0] == before + 1);
        CHECK(load(boundary - before) == 0x0807060504030201);
        CHECK(load(boundary + 2 * PAGE - before) == 0);
    }
}

CASE(store_across_a_forbidden_page_writes_nothing) {
    char *boundary = map_pages(2, READ_WRITE) + PAGE;
    CHECK(mprotect(boundary, PAGE, PROT_READ) == 0);
    CHECK_RAISES(SIGSEGV, store(boundary - 4, UINT64_MAX));
    CHECK(caught.si_addr == boundary && load(boundary - 4) == 0);
}

static mcontext_t interrupted;

static void record_and_skip(int number, siginfo_t *info, void *context) {
    mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
    caught = *info;
    interrupted = *state;
    state->__gregs[REG_PC] += 4;
    state->__gregs[REG_A0 + 1] = 99;
}

CASE(fault_is_precise) {
    handle(SIGSEGV, record_and_skip, 0);
    register long a0 __asm__("a0") = 1, a1 __asm__("a1") = 2, a2 __asm__("a2") = 3;
    long at = 0, stored = 0;
    __asm__ volatile(".option push; .option norvc\n"
                     "lla %3, 1f; li t0, 7000; div a0, t0, a2\n" /* still under way at the fault */
                     "1: ld a1, 8(zero)\n"
                     "addi a2, a2, 1; sd a2, %4; .option pop"
                     : "+r"(a0), "+r"(a1), "+r"(a2), "=&r"(at), "+m"(stored)
                     :
                     : "t0", "memory");
    CHECK(a1 == 99 && stored == 4);
    const unsigned long *saved = interrupted.__gregs;
    CHECK(saved[REG_PC] == at && saved[REG_A0] == 2333 && saved[REG_A0 + 1] == 2);
    CHECK(saved[REG_A0 + 2] == 3 && caught.si_addr == (void *)8 && caught.si_code == SEGV_MAPERR);
}

static int faults;

static void unprotect(int number, siginfo_t *info, void *context) {
    faults++;
    mprotect((void *)((uintptr_t)info->si_addr & -PAGE), PAGE, READ_WRITE);
}

CASE(faulting_access_runs_once_after_its_handler) {
    long *pages = (long *)map_pages(4, PROT_NONE);
    handle(SIGSEGV, unprotect, 0);
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < 4; i++)
            CHECK(__atomic_fetch_add(&pages[i * PAGE / 8], 5, __ATOMIC_SEQ_CST) == 5 * round);
    CHECK(faults == 4);
}

CASE(bad_instructions_raise_signals) {
    CHECK_RAISES(SIGILL, __asm__ volatile(".word 0xffffffff"));
    CHECK_RAISES(SIGILL, __asm__ volatile("csrr zero, mstatus"));
    CHECK_RAISES(SIGILL, __asm__ volatile("mret"));
    CHECK_RAISES(SIGTRAP, __asm__ volatile("ebreak"));
    CHECK_RAISES(SIGSEGV, call(NULL));
    CHECK_RAISES(SIGSEGV, load((char *)-8));
    static long words[2];
    CHECK_RAISES(SIGBUS, __asm__ volatile("amoadd.d zero, zero, (%0)" ::"r"((char *)words + 4)));
}

CASE(store_conditional_needs_its_reservation) {
    static long words[32] = {5};
    long old, failed;
    __asm__ volatile("1: lr.d %0, (%2); sc.d %1, %3, (%2); bnez %1, 1b"
                     : "=&r"(old), "=&r"(failed)
                     : "r"(words), "r"(6L)
                     : "memory");
    CHECK(old == 5 && words[0] == 6);
    __asm__ volatile("sc.d %0, zero, (%1)" : "=&r"(failed) : "r"(words) : "memory");
    CHECK(failed && words[0] == 6);
    __asm__ volatile("lr.d %0, (%2); sc.d %1, %2, (%3)"
                     : "=&r"(old), "=&r"(failed)
                     : "r"(words), "r"(words + 31)
                     : "memory");
    CHECK(failed && words[31] == 0);
}

CASE_WITHOUT_QEMU(system_call_breaks_a_reservation) {
    static long word = 1;
    long failed;
    __asm__ volatile("lr.d zero, (%1); li a7, 172; ecall; sc.d %0, zero, (%1)"
                     : "=&r"(failed)
                     : "r"(&word)
                     : "a0", "a7", "memory");
    CHECK(failed && word == 1);
}

static void spoil_floating_point(int number, siginfo_t *info, void *context) {
    __asm__ volatile("fscsr %0; fmv.d.x ft0, zero" : : "r"(0x3f) : "ft0");
}

CASE(flags_accrue_and_survive_a_handler) {
    volatile double zero = 0, one = 1, three = 3, result;
    feclearexcept(FE_ALL_EXCEPT);
    result = one / zero;
    result = one / three;
    result = one + one;
    CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INEXACT));
    handle(SIGTRAP, record_and_skip, 0);
    handle(SIGUSR1, spoil_floating_point, 0);
    CHECK(fesetround(FE_UPWARD) == 0 && raise(SIGUSR1) == 0);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INEXACT) && fegetround() == FE_UPWARD);
    __asm__ volatile("fmv.d.x ft3, %0; .word 0x00100073" : : "r"(1234L) : "ft3", "a1", "memory");
    CHECK(interrupted.__fpregs.__d.__f[3] == 1234 && interrupted.__fpregs.__d.__fcsr == 0x69);
}

CASE(singles_are_boxed_in_nans) {
    uint64_t boxed, unboxed;
    __asm__ volatile("fmv.w.x ft0, %2; fmv.x.d %0, ft0\n"
                     "fmv.d.x ft0, %2; fadd.s ft0, ft0, ft0; fmv.x.d %1, ft0"
                     : "=&r"(boxed), "=r"(unboxed)
                     : "r"(0x3f800000L)
                     : "ft0");
    CHECK(boxed == 0xffffffff3f800000 && unboxed == 0xffffffff7fc00000);
}

CASE(invalid_rounding_modes_are_illegal) {
    CHECK_RAISES(SIGILL, __asm__ volatile(".insn r 0x53, 5, 1, ft0, ft0, ft0" ::: "ft0"));
    CHECK_RAISES(SIGILL, __asm__ volatile("fsrmi 6; fadd.d ft0, ft0, ft0, dyn" ::: "ft0"));
    __asm__ volatile("fadd.d ft0, ft0, ft0, rne; fsgnj.d ft0, ft0, ft0; fsrmi 0" ::: "ft0");
}
