// Hot code in functions of the standard library that are not inlined.
#include <algorithm>
#include <cstring>

static unsigned keys[2000];

int main(int count, char **words) {
    unsigned noise = 1;
    for (unsigned &key : keys) key = noise = noise * 1664525 + 1013904223;
    std::sort(keys, keys + 2000, [](unsigned a, unsigned b) { return a > b; }); // the sort
    return std::memcmp(words[0], words[count - 1], count + 1);
}
