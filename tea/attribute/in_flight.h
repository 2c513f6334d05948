/* A shadow of the ROB, kept from the counts of dispatches, squashes and commits. It carries the
 * tags of the samplers that pick an instruction at dispatch, and the blame for squashed work. */
#ifndef TEASIM_TEA_ATTRIBUTE_IN_FLIGHT_H
#define TEASIM_TEA_ATTRIBUTE_IN_FLIGHT_H

#include "tea/attribute/recorder.h"

enum { IN_FLIGHT_SLOTS = 4096 }; /* no ROB is larger */

struct in_flight_notes {
    uint64_t squashed;                   /* instructions that were thrown away behind it */
    uint64_t tags[RECORDER_MAX_PERIODS]; /* weights */
};

/* All zeros is an empty one. */
struct in_flight {
    uint64_t head, tail; /* instructions that have left, and that have entered and stayed */
    bool noted[IN_FLIGHT_SLOTS];
    struct in_flight_notes notes[IN_FLIGHT_SLOTS]; /* stale unless `noted` */
};

static inline bool in_flight_is_empty(const struct in_flight *flight) {
    return flight->head == flight->tail;
}

/* The notes of the youngest instruction (-1) or of the next to dispatch (0), to be added to. */
static inline struct in_flight_notes *in_flight_note(struct in_flight *flight, int from_tail) {
    const size_t slot = (flight->tail + from_tail) % IN_FLIGHT_SLOTS;
    if (!flight->noted[slot]) flight->notes[slot] = (struct in_flight_notes){0};
    flight->noted[slot] = true;
    return &flight->notes[slot];
}

/* Takes the notes of the instruction in a slot, or returns NULL if it has none. */
static inline const struct in_flight_notes *in_flight_take(struct in_flight *flight,
                                                           uint64_t position) {
    const size_t slot = position % IN_FLIGHT_SLOTS;
    if (!flight->noted[slot]) return NULL;
    flight->noted[slot] = false;
    return &flight->notes[slot];
}

/* Removes the oldest instruction, and returns its notes or NULL. */
static inline const struct in_flight_notes *in_flight_commit(struct in_flight *flight) {
    return in_flight_is_empty(flight) ? NULL : in_flight_take(flight, flight->head++);
}

/* Removes the youngest instructions and drops their tags. Returns how many went, counting those
 * that they had squashed themselves. */
static inline uint64_t in_flight_squash(struct in_flight *flight, uint64_t count) {
    uint64_t lost = 0;
    for (; count > 0 && !in_flight_is_empty(flight); count--) {
        const struct in_flight_notes *notes = in_flight_take(flight, --flight->tail);
        lost += 1 + (notes ? notes->squashed : 0);
    }
    return lost;
}

static inline void in_flight_forget_notes(struct in_flight *flight) {
    for (uint64_t at = flight->head; at < flight->tail; at++) in_flight_take(flight, at);
}

#endif
