/* A library with a constructor and thread-local storage. */
static __thread int calls = 10;
static int base;

__attribute__((constructor)) static void prepare(void) {
    base = 100;
}

int next_number(void) {
    return base + calls++;
}
