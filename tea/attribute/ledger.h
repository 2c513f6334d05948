/* Where the cycles and samples of all cores are summed. */
#ifndef TEASIM_TEA_ATTRIBUTE_LEDGER_H
#define TEASIM_TEA_ATTRIBUTE_LEDGER_H

#include "tea/attribute/call_tree.h"

/* An instruction in context. A lane is one thread on one core. */
struct place {
    uint32_t lane, path, site;
    uint32_t datum; /* that it accessed, if it met one of MEMORY_EVENTS */
};

enum { CELL_WEIGHT, CELL_COUNT, CELL_SQUASHED, CELL_VALUES };
enum { CONFLICT_MISSES, CONFLICT_CYCLES, CONFLICT_VALUES };
enum { DATA_WEIGHT, DATA_CAUSED, DATA_VALUES };
enum { SLOTS_DISPATCH, SLOTS_CAUSES = DISPATCH_USES, SLOTS_VALUES = SLOTS_CAUSES + BASE_CAUSES };
enum { DEPENDENCE_COUNT, DEPENDENCE_CYCLES, DEPENDENCE_WEIGHT, DEPENDENCE_VALUES };
enum { VECTORS_COUNT, VECTORS_SAME_SLOT, VECTORS_LAST_SLOT, VECTORS_VALUES };

struct ledger {
    struct tally cells;       /* golden's, by ledger_key() */
    struct tally samples;     /* the other samplers' weights, likewise */
    struct tally contention;  /* cycles for each cause, by golden's key */
    struct tally calls;       /* counts, by ledger_key() of the first instruction */
    struct tally states;      /* weights by lane, and by state * SIGNATURES + signature */
    struct tally conflicts;   /* by line, and by lane << 32 | site */
    struct tally data;        /* by ledger_key(), with the datum for the path */
    struct tally slots;       /* by ledger_key(), with no path */
    struct tally dependences; /* by ledger_key(), with the producer's site for the path */
    struct tally vectors;     /* by ledger_key(), with vl and vtype for the path */
    uint32_t call_hints[CALL_TREE_HINTS]; /* entries of `calls`, by path */
};

/* What a tally's keys hold. The first four are ledger_key()s, with this in the place of the path.
 */
enum ledger_context {
    LEDGER_PATH,
    LEDGER_DATUM,
    LEDGER_SITE,
    LEDGER_NONE, /* nothing that a recorder numbers */
    LEDGER_STATE,
    LEDGER_LINE
};

/* Every tally, for what treats them all alike. The list ends with one that has no values. */
extern const struct ledger_table {
    size_t offset;
    unsigned values;
    enum ledger_context context;
} LEDGER_TABLES[];

static inline struct tally *ledger_tally(const struct ledger *ledger,
                                         const struct ledger_table *table) {
    return (struct tally *)((const char *)ledger + table->offset);
}

struct ledger ledger_new(void);
void ledger_clear(struct ledger *ledger);

static inline struct tally_key ledger_key(struct place place, unsigned sampler,
                                          unsigned signature) {
    return (struct tally_key){(uint64_t)place.path << 32 | place.site,
                              (uint64_t)place.lane << 32 | sampler << TEA_EVENTS | signature};
}

static inline struct place ledger_key_place(struct tally_key key) {
    return (struct place){key.low >> 32, key.high >> 32, .site = (uint32_t)key.high};
}

static inline unsigned ledger_key_sampler(struct tally_key key) {
    return (uint32_t)key.low >> TEA_EVENTS;
}

static inline unsigned ledger_key_signature(struct tally_key key) {
    return key.low % SIGNATURES;
}

/* Golden's values for a place and signature. An instruction mostly meets the cell that it met last
 * time, which its site remembers. */
static inline uint64_t *ledger_cell(struct ledger *ledger, const struct code *code,
                                    struct place place, unsigned signature) {
    const struct tally_key key = ledger_key(place, 0, signature);
    uint32_t *hint = &code_site(code, place.site)->last_cell;
    return tally_values(&ledger->cells, tally_intern_again(&ledger->cells, key, hint));
}

/* The next three leave out the path. An entry stays valid, and its values until the next arrives.
 */

static inline uint32_t ledger_slot_entry(struct ledger *ledger, const struct code *code,
                                         struct place place) {
    place.path = PROFILE_NONE;
    return tally_intern_again(&ledger->slots, ledger_key(place, 0, 0),
                              &code_site(code, place.site)->last_slots);
}

static inline uint64_t *ledger_slots(const struct ledger *ledger, uint32_t entry) {
    return tally_values(&ledger->slots, entry);
}

static inline uint64_t *ledger_dependence(struct ledger *ledger, const struct code *code,
                                          struct place place, uint32_t producer) {
    place.path = producer;
    uint32_t *hint = &code_site(code, place.site)->last_dependence;
    return tally_values(&ledger->dependences,
                        tally_intern_again(&ledger->dependences, ledger_key(place, 0, 0), hint));
}

/* Charges the sampler of `source` at the period with that index, as far as it sees `signature`. */
void ledger_sample(struct ledger *ledger, unsigned period, enum profile_source source,
                   struct place place, unsigned signature, uint64_t weight);

/* The share of golden's weights that an instruction's accesses to one datum account for. */
uint64_t *ledger_data(struct ledger *ledger, struct place place, unsigned signature);

/* A function is entered, at that place. */
void ledger_count_call(struct ledger *ledger, struct place place);

/* Once there are too many conflicts, the cheapest are forgotten. */
void ledger_conflict(struct ledger *ledger, struct place place, uint64_t line, uint64_t cycles);

/* For each path, the share of golden's cycles, idle ones aside, in its own cells. Free with
 * g_free(). */
double *ledger_path_shares(const struct ledger *ledger, const struct call_tree *tree);
void ledger_renumber(struct ledger *ledger, const uint32_t *moves);

#endif
