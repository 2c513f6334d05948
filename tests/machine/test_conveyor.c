/* Every batch is played once and in order, whichever thread and process plays it. */
#include "sim/machine/conveyor.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { BATCHES = 5003, FLUSH_EVERY = 97 };

struct tally {
    unsigned played, out_of_turn;
};

struct batch {
    struct tally *tally; /* NULL while it is empty */
    unsigned number;
};

static void play(void *pointer) {
    struct batch *batch = pointer;
    if (batch->tally) batch->tally->out_of_turn += batch->number != batch->tally->played++;
    batch->tally = NULL;
}

static bool carries_in_order(struct conveyor *conveyor) {
    struct tally tally = {0};
    for (unsigned number = 0; number < BATCHES; number++) {
        struct batch *batch = conveyor_open_batch(conveyor);
        if (batch->tally) return false;
        *batch = (struct batch){&tally, number};
        if (number % FLUSH_EVERY != 0) {
            conveyor_pass_on(conveyor);
            continue;
        }
        conveyor_flush(conveyor);
        if (tally.played != number + 1) return false;
    }
    conveyor_flush(conveyor);
    return tally.played == BATCHES && tally.out_of_turn == 0;
}

static void batches_keep_their_order_with_a_thread_and_without(void **state) {
    (void)state;
    for (unsigned uses_thread = 0; uses_thread < 2; uses_thread++) {
        struct conveyor *conveyor = conveyor_create(sizeof(struct batch), play, uses_thread);
        assert_true(carries_in_order(conveyor));
        conveyor_destroy(conveyor);
    }
}

static void a_forked_copy_does_without_the_thread(void **state) {
    (void)state;
    struct conveyor *conveyor = conveyor_create(sizeof(struct batch), play, true);
    assert_true(carries_in_order(conveyor));
    const pid_t copy = fork();
    const bool carried = carries_in_order(conveyor);
    conveyor_destroy(conveyor);
    if (copy == 0) _exit(!carried);
    int status = -1;
    waitpid(copy, &status, 0);
    assert_true(carried);
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_keep_their_order_with_a_thread_and_without),
        cmocka_unit_test(a_forked_copy_does_without_the_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
