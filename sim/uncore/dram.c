#include "sim/uncore/dram.h"

#include "sim/core/core.h"

#include <glib.h>
#include <string.h>

double dram_line_cycles(const struct hierarchy_settings *settings) {
    return CORE_LINE_BYTES / ((double)settings->dram_bandwidth / (double)settings->frequency);
}

void dram_init(struct dram *dram, const struct hierarchy_settings *settings) {
    const uint64_t beyond_llc = settings->dram_latency - settings->llc_latency;
    *dram = (struct dram){.bank_count = settings->dram_banks,
                          .bank_cycles = settings->dram_bank_cycles,
                          .row_lines = settings->dram_row_size / CORE_LINE_BYTES,
                          .latency = hierarchy_own_cycles(settings, settings->dram_latency),
                          .open_cycles = MIN(settings->dram_row_cycles, beyond_llc / 2),
                          .line_cycles = dram_line_cycles(settings)};
}

/* Neighbouring rows take the banks in turn, from one that the upper bits choose, so that no stride
 * keeps to a bank. */
static struct dram_bank *bank_of(struct dram *dram, uint64_t row) {
    const uint64_t first = (row / dram->bank_count * UINT64_C(0x9e3779b97f4a7c15)) >> 40;
    return &dram->banks[(first + row) % dram->bank_count];
}

static uint64_t take_channel(struct dram *dram, uint64_t now) {
    if (dram->channel_free < now) {
        dram->channel_free = now;
        dram->channel_fraction = 0;
    }
    const uint64_t start = dram->channel_free;
    const double busy = dram->channel_fraction + dram->line_cycles;
    dram->channel_free += (uint64_t)busy;
    dram->channel_fraction = busy - (double)(uint64_t)busy;
    return start;
}

/* The row, if it is open at `now` or waits to be. */
static const struct dram_row *booked_row(const struct dram_bank *bank, uint64_t row, uint64_t now) {
    for (unsigned i = 0; i < DRAM_BOOKED_ROWS && bank->rows[i].closes > now; i++)
        if (bank->rows[i].number == row) return &bank->rows[i];
    return NULL;
}

static void book_row(struct dram_bank *bank, uint64_t row, uint64_t opens) {
    bank->rows[0].closes = MIN(bank->rows[0].closes, opens);
    memmove(bank->rows + 1, bank->rows, (DRAM_BOOKED_ROWS - 1) * sizeof *bank->rows);
    bank->rows[0] = (struct dram_row){row, opens, UINT64_MAX};
}

struct dram_outcome dram_access(struct dram *dram, uint64_t address, uint64_t now) {
    const uint64_t row = address / CORE_LINE_BYTES / MAX(dram->row_lines, 1);
    struct dram_bank *bank = bank_of(dram, row);
    const uint64_t slot = take_channel(dram, now);
    const struct dram_row *booked = booked_row(bank, row, now);
    if (booked) {
        const uint64_t column_read = MAX(slot, booked->opens + dram->open_cycles);
        return (struct dram_outcome){.ready = column_read + dram->latency - dram->open_cycles};
    }
    const uint64_t start = MAX(slot, bank->free);
    bank->free = start + dram->bank_cycles;
    if (dram->row_lines) book_row(bank, row, start);
    return (struct dram_outcome){start + dram->latency, .opened_row = dram->row_lines != 0};
}

bool dram_is_idle(const struct dram *dram, uint64_t now) {
    return dram->channel_free <= now;
}

bool dram_is_saturated(const struct dram *dram, uint64_t now) {
    return dram->channel_free > now + dram->latency / 2;
}
