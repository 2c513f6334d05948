// Templates, overloads and inlined library code, for names and lines.
#include <cstdio>
#include <vector>

namespace shapes {

template <typename T> __attribute__((noipa)) T total(const std::vector<T> &values) {
    T sum = 0;
    for (size_t i = 0; i < values.size(); i++) sum += values[i] * values.at(i);
    return sum;
}

} // namespace shapes

int main() {
    std::vector<int> whole(50, 2);
    std::vector<double> real(50, 0.5);
    std::printf("%d %g\n", shapes::total(whole), shapes::total(real));
}
