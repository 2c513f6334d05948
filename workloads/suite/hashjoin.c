/* Joins orders to customers through a chained hash table: dependent misses in cache and TLB. */
#include "workload.h"

enum { ORDERS_EACH = 2 };

struct customer {
    uint64_t key, discount;
    struct customer *next;
    char name[40];
};

struct index {
    struct customer **buckets;
    uint64_t size;
};

static uint64_t key_of(uint64_t number) {
    return number * number * 2 + number;
}

static struct customer **bucket_of(struct index index, uint64_t key) {
    return &index.buckets[(key * 0x9e3779b97f4a7c15 >> 32) * index.size >> 32];
}

PROFILED void build(struct index index, struct customer *customers) {
    for (uint64_t i = 0; i < index.size; i++) {
        struct customer **bucket = bucket_of(index, key_of(i));
        customers[i].key = key_of(i);
        customers[i].discount = i % 32;
        customers[i].next = *bucket;
        *bucket = &customers[i];
    }
}

PROFILED uint64_t probe(struct index index, const uint64_t *orders, long count) {
    uint64_t total = 0;
    for (long i = 0; i < count; i++) {
        const struct customer *customer = *bucket_of(index, orders[i]);
        while (customer && customer->key != orders[i]) customer = customer->next;
        if (customer) total += customer->discount;
    }
    return total;
}

int main(int argc, char **argv) {
    const long count = argument(argc, argv, 1, (struct parameter){"customers", 1, 50000, 20000000});
    const struct index index = {allocate(count, sizeof(struct customer *)), count};
    uint64_t *orders = allocate(count * ORDERS_EACH, sizeof *orders);

    uint64_t seed = 1, expected = 0;
    for (long i = 0; i < count * ORDERS_EACH; i++) {
        const uint32_t number = random_below(&seed, count + count / 4); /* some match nobody */
        orders[i] = key_of(number);
        expected += (number < count) * (number % 32);
    }
    build(index, allocate(count, sizeof(struct customer)));
    return verdict(probe(index, orders, count * ORDERS_EACH) == expected,
                   "the join finds every match");
}
