#include "sim/plan/warming.h"

#include "base/isa/instruction.h"
#include "sim/core/backdoor.h"
#include "sim/cure/lines.h"
#include "sim/plan/reordering.h"

#include <stdlib.h>

enum { KEPT = 4096 };       /* of each kind: several times what a core holds, since they collide */
enum { KEPT_LOADS = 4096 }; /* enough for a stream of bytes to reach its full distance */
enum { LOAD_CYCLE_INSTRUCTIONS = 6 }; /* as a rule, for each cycle that dispatches a load */
enum { MARK_INSTRUCTIONS = 100000 };  /* about how long the dependence predictor keeps one */

/* Lines or pages, direct-mapped. */
struct recency {
    struct use {
        uint64_t time; /* 0 if it is empty */
        uint64_t address;
    } uses[KEPT];
};

struct load {
    uint64_t pc, address;
    uint64_t missed_at; /* in instructions followed; 0 if it hit */
};

struct warming {
    struct core_backdoor backdoor;
    struct hardware *hardware;
    struct cpu *cpu;
    const struct hart_state *hart;
    uint64_t time, followed;
    uint64_t run_start, next_pc;
    uint64_t code_line;
    struct recency data_lines;                         /* physical */
    struct recency code_lines, data_pages, code_pages; /* virtual */
    struct load loads[KEPT_LOADS];                     /* a ring */
    uint64_t load_count;
    struct reordering reordering;
    uint64_t marked_until[KEPT]; /* in instructions followed, by the address of a load */
};

/* What the core asks */

static enum backdoor_right take_line(void *context, uint64_t address, enum backdoor_right wanted,
                                     void *data) {
    const struct warming *warming = context;
    return lines_take(warming->hardware, warming->cpu->index, address, wanted, data);
}

static void give_line(void *context, uint64_t address, const void *data) {
    const struct warming *warming = context;
    lines_give(warming->hardware, warming->cpu->index, address, data);
}

/* These are the page tables of the pages in use, which the walker reads through the caches. */
static bool read_word(void *context, uint64_t address, uint64_t *word) {
    const struct warming *warming = context;
    backing_warm(&warming->hardware->backing, warming->cpu->index, address, false);
    return lines_read_word(warming->hardware, address, word);
}

static bool find_code(const struct warming *warming, uint64_t address, uint64_t *physical) {
    struct trap unused;
    return mmu_translate(warming->hart, warming->hardware->memory, address, ACCESS_FETCH, physical,
                         &unused) &&
           memory_is_ram(*physical);
}

static uint32_t read_code(void *context, uint64_t pc) {
    const struct warming *warming = context;
    uint16_t parcels[2] = {0};
    for (uint64_t i = 0, physical; i < 2 && find_code(warming, pc + 2 * i, &physical); i++)
        memory_read(warming->hardware->memory, physical, &parcels[i], sizeof *parcels);
    return parcels[0] | (uint32_t)parcels[1] << 16;
}

struct warming *warming_create(struct hardware *hardware, struct cpu *cpu,
                               const struct hart_state *hart) {
    struct warming *warming = g_new0(struct warming, 1);
    warming->backdoor = (struct core_backdoor){.context = warming,
                                               .take_line = take_line,
                                               .give_line = give_line,
                                               .read_word = read_word,
                                               .read_code = read_code};
    warming->hardware = hardware;
    warming->cpu = cpu;
    warming->hart = hart;
    const struct core_sizes sizes = settings_core_sizes(&hardware->options->settings);
    warming->reordering =
        (struct reordering){sizes.width, MIN(sizes.rob, REORDERING_MOST_ROB),
                            .load_latency = hardware->options->model->load_latency};
    return warming;
}

static void teach(const struct warming *warming, struct core_lesson lesson) {
    core_teach(warming->cpu->core, &warming->backdoor, &lesson);
}

/* Following */

static void note(struct warming *warming, struct recency *recency, uint64_t address,
                 uint64_t granule) {
    const uint64_t number = address / granule;
    recency->uses[(number ^ number / KEPT) % KEPT] =
        (struct use){++warming->time, number * granule};
}

static void teach_load_cycles(struct warming *warming) {
    teach(warming,
          (struct core_lesson){LESSON_LOAD_CYCLES, .next = warming->reordering.load_cycles});
    warming->reordering.load_cycles = 0;
}

/* Unless it is still marked, the load is fetched again. That cuts the code after it into other
 * blocks for the BTBs. */
static void teach_violation(struct warming *warming, uint64_t pc, uint64_t after) {
    teach_load_cycles(warming);
    teach(warming, (struct core_lesson){LESSON_VIOLATION, .address = pc});
    uint64_t *marked_until = &warming->marked_until[pc / 2 % KEPT];
    const bool was_marked = warming->followed < *marked_until;
    *marked_until = warming->followed + MARK_INSTRUCTIONS;
    if (was_marked) return;
    teach(warming, (struct core_lesson){LESSON_RUN, warming->run_start, after, after});
    warming->run_start = pc;
}

void warming_follow(struct warming *warming, const struct executed *executed, bool missed) {
    if (executed->trapped) return;
    warming->followed++;
    const uint64_t pc = executed->pc, after = pc + executed->instruction->length;
    if (pc != warming->next_pc) warming->run_start = pc;
    if (reordering_follow(&warming->reordering, executed, missed))
        teach_violation(warming, pc, after);
    if (pc / CORE_LINE_BYTES != warming->code_line) {
        warming->code_line = pc / CORE_LINE_BYTES;
        note(warming, &warming->code_lines, pc, CORE_LINE_BYTES);
        note(warming, &warming->code_pages, pc, MEMORY_PAGE_BYTES);
    }
    if (executed->load_size || executed->store_size) {
        note(warming, &warming->data_lines, executed->physical_address, CORE_LINE_BYTES);
        note(warming, &warming->data_pages, executed->address, MEMORY_PAGE_BYTES);
    }
    if (executed->load_size && !executed->store_size)
        warming->loads[warming->load_count++ % KEPT_LOADS] =
            (struct load){pc, executed->address, missed ? warming->followed : 0};
    for (size_t i = 0; executed->footprint && i < executed->footprint->count; i++)
        note(warming, &warming->data_lines, executed->footprint->ranges[i].address,
             CORE_LINE_BYTES);

    const uint64_t next = warming->next_pc = warming->hart->pc;
    if (next == after && !operation_is_jump(executed->instruction->operation)) return;
    teach(warming, (struct core_lesson){LESSON_RUN, warming->run_start, after, next});
    warming->run_start = next;
}

uint64_t warming_followed(const struct warming *warming) {
    return warming->followed;
}

void warming_pass(struct warming *warming, uint64_t instructions) {
    warming->reordering.load_cycles += instructions / LOAD_CYCLE_INSTRUCTIONS;
}

void warming_note_line(struct warming *warming, uint64_t address) {
    note(warming, &warming->data_lines, address, CORE_LINE_BYTES);
}

void warming_note_lines(struct warming *warming, const struct line_filter *data) {
    uint64_t addresses[FILTER_LINES];
    const size_t count = line_filter_list(data, addresses);
    for (size_t i = 0; i < count; i++) warming_note_line(warming, addresses[i]);
}

/* Filling */

static int by_time(const void *left, const void *right) {
    const struct use *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* Moves the uses to the front, oldest first, and returns their number. */
static size_t sort(struct recency *recency) {
    size_t count = 0;
    for (size_t i = 0; i < KEPT; i++)
        if (recency->uses[i].time) recency->uses[count++] = recency->uses[i];
    qsort(recency->uses, count, sizeof *recency->uses, by_time);
    return count;
}

static void fill(const struct warming *warming, struct recency *recency, enum lesson_kind kind,
                 size_t most) {
    const size_t count = sort(recency);
    for (size_t i = count - MIN(count, most); i < count; i++) {
        struct core_lesson lesson = {kind, .address = recency->uses[i].address};
        if (kind != LESSON_CODE_LINE || find_code(warming, lesson.address, &lesson.other))
            teach(warming, lesson);
    }
    memset(recency, 0, sizeof *recency);
}

static void replay_loads(struct warming *warming) {
    const uint64_t count = warming->load_count;
    for (uint64_t i = count - MIN(count, KEPT_LOADS); i < count; i++) {
        const struct load *load = &warming->loads[i % KEPT_LOADS];
        teach(warming, (struct core_lesson){LESSON_LOAD, load->address, load->pc, load->missed_at});
    }
    warming->load_count = 0;
}

void warming_fill(struct warming *warming) {
    const struct core_model *model = warming->hardware->options->model;
    const size_t pages = mmu_is_paged(warming->hart, ACCESS_LOAD) ? KEPT : 0;
    /* Twice a cache's lines, so that nearly every set gets all of its own. */
    fill(warming, &warming->code_lines, LESSON_CODE_LINE,
         (size_t)2 * model->l1i_sets * model->sizes.l1i_ways);
    fill(warming, &warming->data_lines, LESSON_DATA_LINE,
         (size_t)2 * model->l1d_sets * model->sizes.l1d_ways);
    fill(warming, &warming->data_pages, LESSON_DATA_PAGE, pages);
    fill(warming, &warming->code_pages, LESSON_CODE_PAGE, pages);
    replay_loads(warming);
    teach_load_cycles(warming);
}
