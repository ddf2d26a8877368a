#include "grammar/nearest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr size_t longestCompared = 127;

/// Edit distance that counts a swap of neighbours as one slip, and gives up at `limit`.
size_t slips(std::string_view a, std::string_view b, size_t limit) {
  std::array<std::array<size_t, longestCompared + 1>, 3> rows;  // NOLINT: each cell is written before use
  for (size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    size_t least = row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
      least = std::min(least, row[j]);
    }
    if (least > limit) return limit;
  }
  return rows[a.size() % 3][b.size()];
}

/// Whether `longer` is `shorter` with a word put in, as a renamed metric often is.
bool gainsWord(std::string_view shorter, std::string_view longer) {
  const size_t head = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
  return shorter.size() >= 6 && longer.size() <= 2 * shorter.size() && longer.ends_with(shorter.substr(head));
}

}  // namespace

Nearest::Nearest(std::string_view typed)
    : typed_(lower(typed)), distance_(std::min<size_t>(typed.size() / 3, 6) + 1) {}

Nearest& Nearest::offer(std::string_view candidate) {
  if (std::max(typed_.size(), candidate.size()) > longestCompared) return *this;
  const std::string other = lower(candidate);
  const auto [shorter, longer] = typed_.size() < other.size()
                                     ? std::pair<std::string_view, std::string_view>(typed_, other)
                                     : std::pair<std::string_view, std::string_view>(other, typed_);
  const size_t found =
      longer.size() - shorter.size() < distance_ ? slips(typed_, other, distance_) : distance_;
  if (found < distance_) {
    best_ = candidate;
    distance_ = found;
  } else if (best_.empty() && gainsWord(shorter, longer)) {
    best_ = candidate;
  }
  return *this;
}

Nearest& Nearest::offerWords(std::string_view list) {
  for (const std::string_view word : split(list, ' ')) offer(word);
  return *this;
}

std::string Nearest::advice(std::string_view otherwise) const {
  return best_.empty() ? std::string(otherwise) : fmt::format("did you mean '{}'?", best_);
}

}  // namespace pmetric
