#include <nlohmann/json.hpp>

#include "cli/output/report_formats.hpp"

namespace pmetric {

void writeGitlab(std::ostream& out, const std::vector<Located>& findings) {
  using Json = nlohmann::json;
  Json issues = Json::array();
  for (const Located& located : findings) {
    const Severity severity = located.finding->severity;
    issues.push_back({{"description", located.text},
                      {"check_name", located.finding->rule},
                      {"fingerprint", located.fingerprint},
                      {"severity", severity == Severity::Error     ? "critical"
                                   : severity == Severity::Warning ? "major"
                                                                   : "info"},
                      {"location", {{"path", located.path}, {"lines", {{"begin", located.start.line}}}}}});
  }
  out << issues.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace pmetric
