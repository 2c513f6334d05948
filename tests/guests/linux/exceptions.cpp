// Iostreams, and exceptions that unwind through destructors and out of the library.
#include <iomanip>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

struct Scope {
    int depth;
    ~Scope() {
        std::cout << "leaving " << depth << '\n';
    }
};

[[gnu::noinline]] static double find(const std::map<std::string, double> &table,
                                     const std::string &key, int depth) {
    Scope scope{depth};
    return depth == 0 ? table.at(key) : 2 * find(table, key, depth - 1);
}

int main() {
    const std::map<std::string, double> table{{"pi", 3.14159}};
    for (std::string key; std::cin >> key;) {
        try {
            std::cout << std::setprecision(4) << find(table, key, 2) << std::endl;
        } catch (const std::out_of_range &) {
            std::cout << "no " << key << std::endl;
        }
    }
}
