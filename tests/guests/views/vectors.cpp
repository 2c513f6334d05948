// Hot code inside std::vector, in a template's two instances.
#include <vector>

namespace shapes {

template <typename T> __attribute__((noipa)) T follow(const std::vector<T> &links, int steps) {
    T at = 0;
    while (steps--) at = links.at(at); // the user's line
    return at;
}

} // namespace shapes

int main() {
    return shapes::follow(std::vector<int>(8), 3000) + shapes::follow(std::vector<long>(8), 2000);
}
