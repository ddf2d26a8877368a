#pragma once

#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "verify/symbolic/solver/query.hpp"

namespace pmetric {

/// Z3, with fixed seeds and a budget of work in place of one of time. Each distinct query is solved once, in
/// a context of its own, so that no answer depends on what was asked before. Safe to share between threads.
class Solver {
 public:
  enum class Status : uint8_t { Found, Impossible, Unknown };
  struct Answer {
    Status status = Status::Unknown;
    /// For Found, each symbol's value as a fraction such as "7/2"; an irrational one is rounded.
    std::vector<std::string> values;
    /// For Unknown, why.
    std::string reason;
  };

  /// Budgets, in Z3's resource units: for one of the many built-in questions, and for a user's own.
  static constexpr unsigned briefly = 60'000;
  static constexpr unsigned thoroughly = 5'000'000;

  /// Keeps the text of each query for `takeScripts`.
  explicit Solver(bool keepsScripts = false) : keepsScripts_(keepsScripts) {}

  /// `label` names the question, and `names` its symbols, in the kept script.
  Answer solve(const Query& query, unsigned budget, bool wholeNumbers, const std::string& label,
               const std::vector<std::string>& names);
  /// The scripts by label; each can be run as it is.
  std::map<std::string, std::string> takeScripts() { return std::move(scripts_); }

 private:
  bool keepsScripts_;
  std::mutex mutex_;
  std::map<std::pair<unsigned, std::string>, std::shared_future<Answer>> answers_;
  std::map<std::string, std::string> scripts_;
};

}  // namespace pmetric
