/* Exceptions and the timer interrupt, through mtvec. */
#include <stdint.h>
#include <stdio.h>

#define READ_CSR(name)                                                                             \
    ({                                                                                             \
        uint64_t value_;                                                                           \
        __asm__ volatile("csrr %0, " #name : "=r"(value_));                                        \
        value_;                                                                                    \
    })
#define TRAP(instruction)                                                                          \
    do {                                                                                           \
        uint64_t at;                                                                               \
        __asm__ volatile(".option push; .option norvc; lla %0, 1f; 1: " instruction                \
                         "; .option pop"                                                           \
                         : "=&r"(at)                                                               \
                         :                                                                         \
                         : "memory");                                                              \
        printf("cause %d, at %d, value %x\n", (int)cause, where == at,                             \
               value == at ? 1 : (unsigned)value);                                                 \
    } while (0)

#define MTIME (*(volatile uint64_t *)0x0200bff8)
#define MTIMECMP (*(volatile uint64_t *)0x02004000)

enum { TICKS = 3, PERIOD = 5000 };

static volatile uint64_t cause, where, value, ticks;

__attribute__((interrupt, aligned(4))) static void handler(void) {
    cause = READ_CSR(mcause);
    where = READ_CSR(mepc);
    value = READ_CSR(mtval);
    uint64_t resume = where + 4;
    if (cause >> 63) {
        MTIMECMP = ++ticks < TICKS ? MTIMECMP + PERIOD : UINT64_MAX;
        if (ticks < TICKS) resume = where;
    }
    __asm__ volatile("csrw mepc, %0" : : "r"(resume));
}

int main(void) {
    __asm__ volatile("csrw mtvec, %0" : : "r"(handler));
    TRAP("ecall");
    TRAP("ebreak");
    TRAP(".word 0xffffffff");
    TRAP("ld zero, 8(zero)");

    uint64_t start = MTIME;
    MTIMECMP = start + PERIOD;
    /* With interrupts on, a jump to itself only waits: the last tick steps over it. */
    __asm__ volatile("csrs mie, %0; csrsi mstatus, 8; .word 0x6f; csrci mstatus, 8"
                     :
                     : "r"(1 << 7));
    printf("%d ticks of cause %d, late enough: %d\n", (int)ticks, (int)cause,
           MTIME - start >= TICKS * PERIOD);
    return 0; /* into the start-up code's final jump to itself */
}
