// What the static build has in place of the code that needs Z3 or libzip, neither of which has a static form.

#include "convert/sheet/sheet.hpp"
#include "grammar/finding.hpp"
#include "verify/symbolic/solver/z3.hpp"

namespace pmetric {

bool hasZ3() {
  return false;
}

Solver::Answer askZ3(const std::string& /*script*/, size_t /*variables*/, unsigned /*budget*/,
                     bool /*wholeNumbers*/) {
  return {Solver::Status::Unknown, {}, "the static build has no Z3"};
}

std::vector<Sheet> readXlsx(const std::string& shownAs, std::string_view /*bytes*/) {
  throw Refusal(shownAs + ": the static build reads no workbook; save it as CSV, or use the full build");
}

std::string writeXlsx(const TextTable& /*table*/) {
  throw Refusal("the static build writes no workbook; use the full build");
}

}  // namespace pmetric
