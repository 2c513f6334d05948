#include "tea/events/events.h"

#include <glib.h>

/* Data events are warm, fetch events blue, flushes purple and store hazards green. A test holds
 * every pair apart under each kind of colour blindness. */
static const struct cause_style styles[CAUSES] = {
    [CAUSE_BASE] = {"Base", "no event: plain execution time", "#9e9e9e", 247, '='},
    [TEA_DR_L1] = {"DR-L1", "missed the instruction cache", "#5fafff", 75, 'i'},
    [TEA_DR_TLB] = {"DR-TLB", "missed the instruction TLB", "#005faf", 25, 'I'},
    [TEA_DR_SQ] = {"DR-SQ", "waited for room in the store queue", "#00875f", 29, 'q'},
    [TEA_FL_MB] = {"FL-MB", "mispredicted branch", "#af5fff", 135, 'b'},
    [TEA_FL_EX] = {"FL-EX", "trapped or flushed the pipeline", "#875f87", 96, 'x'},
    [TEA_FL_MO] = {"FL-MO", "load ran before a store it needed", "#87ffd7", 122, 'o'},
    [TEA_ST_L1] = {"ST-L1", "missed the L1 data cache", "#ffaf00", 214, 'd'},
    [TEA_ST_TLB] = {"ST-TLB", "missed the data TLB", "#ffff5f", 227, 't'},
    [TEA_ST_LLC] = {"ST-LLC", "missed every cache, went to DRAM", "#d75f00", 166, 'M'},
};

const struct cause_style *cause_style(unsigned cause) {
    return &styles[cause];
}

unsigned cause_at(unsigned position) {
    return position == 0 ? CAUSE_BASE : position - 1;
}

const char *signature_name(unsigned signature, char buffer[SIGNATURE_NAME_SIZE]) {
    g_strlcpy(buffer, signature ? "" : styles[CAUSE_BASE].name, SIGNATURE_NAME_SIZE);
    for (unsigned event = 0; event < TEA_EVENTS; event++) {
        if (!(signature >> event & 1)) continue;
        if (buffer[0]) g_strlcat(buffer, "+", SIGNATURE_NAME_SIZE);
        g_strlcat(buffer, styles[event].name, SIGNATURE_NAME_SIZE);
    }
    return buffer;
}

static bool add_named_events(const char *name, unsigned *signature, struct error *error) {
    if (g_ascii_strcasecmp(name, "none") == 0 || g_ascii_strcasecmp(name, "Base") == 0) return true;
    bool all = g_ascii_strcasecmp(name, "all") == 0;
    unsigned named = 0;
    for (unsigned event = 0; event < TEA_EVENTS; event++)
        if (all || g_ascii_strcasecmp(name, styles[event].name) == 0) named |= 1U << event;
    *signature |= named;
    char known[SIGNATURE_NAME_SIZE];
    return named || error_set(error, "unknown event '%s'; the events are %s", name,
                              signature_name(SIGNATURES - 1, known));
}

bool signature_parse(const char *text, unsigned *signature, struct error *error) {
    *signature = 0;
    g_auto(GStrv) names = g_strsplit_set(text, "+, ", -1);
    for (char **name = names; *name; name++)
        if (**name && !add_named_events(*name, signature, error)) return false;
    return true;
}

unsigned signature_cause(unsigned signature) {
    static const enum tea_event costliest_first[TEA_EVENTS] = {
        TEA_ST_LLC, TEA_DR_SQ,  TEA_FL_EX, TEA_FL_MO, TEA_ST_L1,
        TEA_ST_TLB, TEA_DR_TLB, TEA_DR_L1, TEA_FL_MB,
    };
    for (unsigned i = 0; i < TEA_EVENTS; i++)
        if (signature >> costliest_first[i] & 1) return costliest_first[i];
    return CAUSE_BASE;
}

unsigned signature_second_cause(unsigned signature) {
    unsigned first = signature_cause(signature);
    unsigned rest = signature & ~(1U << first);
    if (first == TEA_ST_LLC) rest &= ~(1U << TEA_ST_L1);
    return rest ? signature_cause(rest) : first;
}

const char *state_name(enum tea_state state) {
    static const char *const names[TEA_STATES] = {"compute", "stalled", "flushed", "drained"};
    return names[state];
}
