#include "tea/events/events.h"
#include "tests/format/capture.h"

#include <math.h>
#include <stdlib.h>

typedef const double matrix[3][3];

/* Normal vision, then protanopia, deuteranopia and tritanopia after Machado, Oliveira and
 * Fernandes (2009), on linear RGB. */
static matrix VISIONS[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152286, 1.052583, -0.204868},
     {0.114503, 0.786281, 0.099216},
     {-0.003882, -0.048116, 1.051998}},
    {{0.367322, 0.860646, -0.227968},
     {0.280085, 0.672501, 0.047413},
     {-0.011820, 0.042940, 0.968881}},
    {{1.255528, -0.076749, -0.178779},
     {-0.078411, 0.930809, 0.147602},
     {0.004733, 0.691367, 0.303900}},
};

/* To XYZ, relative to white. */
static matrix TO_XYZ = {
    {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};

struct colour {
    double of[3];
};

static unsigned channel(unsigned cause, unsigned index) {
    return strtoul(cause_style(cause)->colour + 1, NULL, 16) >> (16 - 8 * index) & 0xff;
}

static struct colour transform(matrix by, struct colour colour) {
    struct colour result;
    for (unsigned i = 0; i < 3; i++) {
        double sum = by[i][0] * colour.of[0] + by[i][1] * colour.of[1] + by[i][2] * colour.of[2];
        result.of[i] = CLAMP(sum, 0, 1);
    }
    return result;
}

static struct colour cielab(unsigned cause, matrix vision) {
    struct colour linear;
    for (unsigned i = 0; i < 3; i++) {
        double value = channel(cause, i) / 255.0;
        linear.of[i] = value < 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    struct colour xyz = transform(TO_XYZ, transform(vision, linear));
    double f[3];
    for (unsigned i = 0; i < 3; i++)
        f[i] = xyz.of[i] > 0.008856 ? cbrt(xyz.of[i]) : 7.787 * xyz.of[i] + 16.0 / 116;
    return (struct colour){{116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])}};
}

static void everyone_can_tell_any_two_causes_apart(void **state) {
    (void)state;
    for (unsigned a = 0; a < CAUSES; a++) {
        for (unsigned b = 0; b < a; b++) {
            assert_int_not_equal(cause_style(a)->glyph, cause_style(b)->glyph);
            for (size_t i = 0; i < G_N_ELEMENTS(VISIONS); i++) {
                struct colour p = cielab(a, VISIONS[i]), q = cielab(b, VISIONS[i]);
                if (hypot(hypot(p.of[0] - q.of[0], p.of[1] - q.of[1]), p.of[2] - q.of[2]) < 15)
                    fail_msg("%s looks like %s", cause_style(a)->name, cause_style(b)->name);
            }
        }
    }
}

static void pages_use_the_terminals_colours(void **state) {
    (void)state;
    static const unsigned levels[] = {0, 95, 135, 175, 215, 255}, strides[] = {36, 6, 1};
    for (unsigned cause = 0; cause < CAUSES; cause++) {
        unsigned xterm = cause_style(cause)->xterm;
        for (unsigned i = 0; i < 3; i++)
            assert_int_equal(channel(cause, i), xterm >= 232
                                                    ? 8 + 10 * (xterm - 232)
                                                    : levels[(xterm - 16) / strides[i] % 6]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_can_tell_any_two_causes_apart),
        cmocka_unit_test(pages_use_the_terminals_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
