#pragma once

#include <string>
#include <string_view>

namespace pmetric {

/// Picks, from the names offered, the one that a mistyped name most likely meant.
class Nearest {
 public:
  explicit Nearest(std::string_view typed);

  Nearest& offer(std::string_view candidate);
  /// Offers each word of a space-separated list.
  Nearest& offerWords(std::string_view list);

  /// Empty when nothing is close.
  const std::string& name() const { return best_; }
  /// Letters added, dropped, changed or swapped; case is free.
  size_t distance() const { return distance_; }
  /// "did you mean 'x'?", or `otherwise`.
  std::string advice(std::string_view otherwise) const;

 private:
  std::string typed_;
  std::string best_;
  size_t distance_;
};

}  // namespace pmetric
