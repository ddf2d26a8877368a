#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace pmetric::test {

/// Seeded formulas in perf's run-time language.
class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : random_(seed) {}

  std::string next(int depth) {
    if (depth == 0 || below(7) == 0) return pick(leaves);
    const std::string op = pick(operators);
    const std::string left = next(depth - 1);
    if (op == "negate") return "-" + left;
    const std::string right = next(depth - 1);
    if (op == "if") return "(" + left + " if " + next(depth - 1) + " else " + right + ")";
    if (op.size() > 1) return op + "(" + left + ", " + right + ")";
    const std::string joined = left + " " + op + " " + right;
    return below(2) == 0 ? joined : "(" + joined + ")";
  }

  size_t below(size_t limit) { return random_() % limit; }

  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  std::vector<std::string> leaves{"a", "b", "c", "d", "a", "b", "0", "1", "2", "0.5", "7"};
  std::vector<std::string> operators{"+", "+", "-", "-", "*",   "*",   "/",       "/",  "<",
                                     ">", "&", "|", "^", "min", "max", "d_ratio", "if", "negate"};

 private:
  std::mt19937 random_;
};

inline bool sameValue(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) || a == b ||
         std::abs(a - b) <= 1e-9 * std::max({1.0, std::abs(a), std::abs(b)});
}

}  // namespace pmetric::test
