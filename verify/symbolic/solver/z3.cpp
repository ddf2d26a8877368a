#include "verify/symbolic/solver/z3.hpp"

#include <fmt/format.h>
#include <z3++.h>

namespace pmetric {
namespace {

using Status = Solver::Status;

/// Some of Z3's polynomial routines do not count their work. This ends such a query; no real one comes near
/// it.
constexpr unsigned backstopMilliseconds = 20'000;

std::string fractionOf(const z3::expr& value) {
  const z3::expr rational = value.is_algebraic() ? value.algebraic_lower(12) : value;
  return Z3_get_numeral_string(value.ctx(), rational);
}

}  // namespace

bool hasZ3() {
  return true;
}

Solver::Answer askZ3(const std::string& script, size_t variables, unsigned budget, bool wholeNumbers) {
  try {
    z3::context context;
    z3::solver solver = z3::tactic(context, wholeNumbers ? "smt" : "qfnra-nlsat").mk_solver();
    z3::params parameters(context);
    parameters.set("rlimit", budget);
    parameters.set("timeout", backstopMilliseconds);
    solver.set(parameters);
    solver.from_string(script.c_str());
    const z3::check_result result = solver.check();
    if (result == z3::unsat) return {Status::Impossible};
    if (result == z3::unknown) return {Status::Unknown, {}, "the solver reached its limit"};
    Solver::Answer answer{Status::Found};
    const z3::model model = solver.get_model();
    for (size_t at = 0; at < variables; ++at) {
      const z3::sort sort = wholeNumbers ? context.int_sort() : context.real_sort();
      answer.values.push_back(
          fractionOf(model.eval(context.constant(fmt::format("x{}", at).c_str(), sort), true)));
    }
    return answer;
  } catch (const z3::exception& error) {
    return {Status::Unknown, {}, fmt::format("the solver gave up: {}", error.msg())};
  }
}

}  // namespace pmetric
