#include "verify/symbolic/solver/solver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/symbolic/solver/smt.hpp"
#include "verify/symbolic/solver/z3.hpp"

namespace pmetric {
namespace {

/// Z3 multiplies powers out without counting the work, so a query of too high a degree is not put to it.
bool hasHighDegree(const Query& query) {
  constexpr int highest = 24;
  std::vector<int> degrees(query.nodes.size());
  for (NodeId id = 0; id < degrees.size(); ++id) {
    const Node& node = query[id];
    const bool multiplies = node.op == Op::Multiply || node.op == Op::Divide || node.op == Op::Ratio;
    degrees[id] = isSymbol(node.op) ? 1 : 0;
    for (const NodeId child : node.children())
      degrees[id] = multiplies ? degrees[id] + degrees[child] : std::max(degrees[id], degrees[child]);
    if (degrees[id] > highest) return true;
  }
  return false;
}

/// A name from a user's file must not end the comment that it stands in.
std::string comment(std::string text) {
  std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return "; " + text + "\n";
}

}  // namespace

Solver::Answer Solver::solve(const Query& query, unsigned budget, bool wholeNumbers, const std::string& label,
                             const std::vector<std::string>& names) {
  if (hasHighDegree(query)) return {Status::Unknown, {}, "its degree is too high for the solver"};
  const std::optional<std::string> script = encodeSmt(query, wholeNumbers);
  if (!script) return {Status::Unknown, {}, "the solver has no form for '%'"};
  std::promise<Answer> promise;
  std::unique_lock lock(mutex_);
  if (keepsScripts_) {
    std::string& kept = scripts_[label] = comment(label);
    for (size_t at = 0; at < names.size(); ++at) kept += comment(fmt::format("x{} is {}", at, names[at]));
    kept += *script + (wholeNumbers ? "(check-sat)\n" : "(check-sat-using qfnra-nlsat)\n");
  }
  const auto [known, added] = answers_.try_emplace({budget, *script}, promise.get_future().share());
  const std::shared_future<Answer> answer = known->second;
  lock.unlock();
  if (added) promise.set_value(askZ3(*script, query.variables.size(), budget, wholeNumbers));
  return answer.get();
}

}  // namespace pmetric
