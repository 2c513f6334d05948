/* `encodings N [rva23]` executes every compressed encoding and N random full ones, and prints what
 * each did. `rva23` adds every choice of the fields that select an operation, but no vectors.
 *
 * An instruction stands alone among zeros, so a signal always follows it, wherever it jumps. The
 * handler records the registers and installs those of the next trial. */
#include "../arithmetic/operands.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    REACH = 1 << 20,
    DATA_WORDS = 1024,
    INTEGERS = 4096,
    MAX_FIXED_TRIALS = 1 << 17,
    OPCODE_SYSTEM = 0x73
};

#define CODE ((uint32_t *)0x20000000)
#define DATA ((uint64_t *)0x30000000)
/* No trial leaves sp here by chance, which would make its signal look like a nested one. */
#define SIGNAL_STACK ((void *)0x2d5a730000)

static struct trial {
    uint32_t bits, signal;
    uint64_t pc, digest;
} * trials, *trial, *end;

static struct random generator = {1};
static uint64_t integers[INTEGERS + 32]; /* each trial takes a run of these */
static mcontext_t home;

static bool is_compressed(uint32_t bits) {
    return (bits & 3) != 3;
}

/* Whether it might take an address from a register. */
static bool uses_address(uint32_t bits) {
    if (!is_compressed(bits)) return !(bits & 0x50) || (bits & 0x7f) == 0x67;
    if ((bits & 3) == 0) return bits >> 13 != 0;
    return (bits & 3) != 1 && bits >> 13 != 0 && (bits >> 13 != 4 || !(bits & 0x7c));
}

/* A jump or branch into its own bytes might never end. */
static bool may_spin(uint32_t bits) {
    return (bits & 0xffff) == 0xa001 || (bits & 0xdc7f) == 0xc001 ||
           (bits & 0xffdff07f) == 0x0000006f || (bits & 0xfe000e7f) == 0x00000063;
}

static uint32_t random_encoding(void) {
    static const uint8_t funct7s[] = {0, 1, 0x20};
    static const uint8_t busy_opcodes[] = {0x53, 0x53, 0x53, 0x53, 0x33, 0x3b, 0x2f};
    uint32_t bits = random_below(&generator, 1ul << 32) | 3;
    if (random_below(&generator, 2))
        bits = (bits & ~0x7f) | busy_opcodes[random_below(&generator, sizeof busy_opcodes)];
    if (random_below(&generator, 2)) bits &= ~0x01c00000; /* rs2 often selects an operation */
    switch (bits & 0x7f) {
    case OPCODE_SYSTEM: return (bits & 0xfffff) | (1 + random_below(&generator, 3)) << 20;
    case 0x53: return random_below(&generator, 16) ? bits & ~0x04000000 : bits;
    case 0x33:
    case 0x3b:
    case 0x1b:
        if (random_below(&generator, 8) == 0) return bits;
        return (bits & 0x01ffffff) | funct7s[random_below(&generator, sizeof funct7s)] << 25;
    default: return bits;
    }
}

static bool is_vector(uint32_t bits) {
    const uint32_t width = bits >> 12 & 7;
    return (bits & 0x7f) == 0x57 || ((bits & 0x5f) == 0x07 && (width == 0 || width > 4));
}

/* Adds each funct7, with the values of rs2 that can select an operation, and random rd and rs1. */
static void add_selections(uint32_t opcode, uint32_t funct3) {
    static const uint8_t sources[] = {0, 1, 2, 3, 4, 5, 7, 8, 24};
    for (uint32_t funct7 = 0; funct7 < 128; funct7++)
        for (size_t i = 0; i < sizeof sources; i++)
            end++->bits = funct7 << 25 | sources[i] << 20 | funct3 << 12 | opcode |
                          (random_below(&generator, 1 << 20) & 0xf8f80);
}

static void add_selected_encodings(void) {
    for (uint32_t funct3 = 0; funct3 < 8; funct3++) {
        add_selections(0x33, funct3);
        add_selections(0x3b, funct3);
        add_selections(0x53, funct3);
        if (funct3 % 4 == 1) add_selections(0x13, funct3);
        if (funct3 % 4 == 1) add_selections(0x1b, funct3);
    }
    for (uint32_t funct12 = 0; funct12 < 4096; funct12++) end++->bits = funct12 << 20 | 0x5c573;
    /* Below 3 lie ecall, ebreak and Zicbom, which qemu-user makes illegal. */
    for (uint32_t funct12 = 3; funct12 < 32; funct12++) {
        end++->bits = funct12 << 20 | 0x5200f; /* cache blocks, with an rd of 0 and of 1 */
        end++->bits = funct12 << 20 | 0x5208f;
        end++->bits = funct12 << 20 | OPCODE_SYSTEM; /* wrs */
    }
}

static void prepare(mcontext_t *context, uint32_t bits) {
    unsigned long long *f = context->__fpregs.__d.__f;
    uint64_t operands[3];
    float_operands(&generator, bits >> 25 & 1, operands);
    const uint64_t *values = &integers[random_below(&generator, INTEGERS)];
    const bool addresses = uses_address(bits);
    for (int i = 1; i < 32; i++)
        context->__gregs[i] = addresses ? (uint64_t)&DATA[DATA_WORDS / 2 + i] : values[i];
    for (int i = 0; i < 32; i++) f[i] = operands[i % 3] + i;
    f[bits >> 27] = operands[2];
    f[bits >> 20 & 31] = operands[1];
    f[bits >> 15 & 31] = operands[0];
    context->__fpregs.__d.__fcsr = random_below(&generator, 6) << 5 | random_below(&generator, 2);
    context->__gregs[REG_PC] = (uint64_t)CODE;
    *CODE = bits;
    __asm__ volatile("fence.i" ::: "memory");
}

static uint64_t mix(uint64_t digest, const void *words, int count) {
    for (int i = 0; i < count; i++)
        digest = ((digest << 7 | digest >> 57) ^ ((const uint64_t *)words)[i]) * 0x100000001b3;
    return digest;
}

/* gp and tp hold anything here, so it calls no library. */
static void on_signal(int signal, siginfo_t *info, void *argument) {
    mcontext_t *context = &((ucontext_t *)argument)->uc_mcontext;
    (void)info;
    __asm__ volatile("fscsr zero"); /* the trial may have left an invalid rounding mode */
    if (!trial) {
        home = *context;
        trial = trials;
    } else {
        trial->signal = signal;
        trial->pc = context->__gregs[REG_PC];
        trial->digest = mix(context->__fpregs.__d.__fcsr, context->__gregs, 32);
        trial->digest = mix(trial->digest, context->__fpregs.__d.__f, 32);
        if ((trial - trials) % 32 == 0) trial->digest = mix(trial->digest, DATA, DATA_WORDS);
        trial++;
    }
    if (trial < end)
        prepare(context, trial->bits);
    else
        *context = home;
}

static void catch_signals(void) {
    enum { STACK_BYTES = 1 << 16 };
    /* qemu's frame is shorter than an mcontext_t, whose copies thus reach past the top. */
    void *stack = mmap(SIGNAL_STACK, 2 * STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL);
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
}

int main(int argc, char **argv) {
    long count = argc > 1 ? atol(argv[1]) : 0;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    mmap((char *)CODE - REACH, 2 * REACH + 4096, PROT_READ | PROT_WRITE | PROT_EXEC, flags, -1, 0);
    mmap(DATA, DATA_WORDS * sizeof *DATA, PROT_READ | PROT_WRITE, flags, -1, 0);
    for (int i = 0; i < DATA_WORDS; i++) DATA[i] = integer_operand(&generator);
    for (int i = 0; i < INTEGERS + 32; i++) integers[i] = integer_operand(&generator);

    end = trials = calloc(MAX_FIXED_TRIALS + count, sizeof *trials);
    for (uint32_t bits = 0; bits < 0x10000; bits++)
        if (is_compressed(bits) && !may_spin(bits)) end++->bits = bits;
    if (argc > 2) add_selected_encodings();
    for (long i = 0; i < count; i++) {
        end->bits = random_encoding();
        end += !may_spin(end->bits) && !(argc > 2 && is_vector(end->bits));
    }
    catch_signals();
    raise(SIGUSR1);
    for (const struct trial *done = trials; done < end; done++)
        printf("%08x %u %lx %016lx\n", done->bits, done->signal, done->pc, done->digest);
    return 0;
}
