#include "tests/support/toy.hpp"

#include <fmt/format.h>

#include "lint/lint.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric::test {
namespace {

std::string object(const Keys& keys) {
  std::vector<std::string> members;
  for (const auto& [key, value] : keys)
    members.push_back(fmt::format(R"("{}": "{}")", key, escapeJson(value)));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace

std::string metric(const std::string& name, const std::string& formula, Keys more) {
  more.insert({{"MetricName", name}, {"MetricExpr", formula}});
  return object(more);
}

std::string event(const std::string& name, const std::string& code, Keys more) {
  more.insert({{"EventName", name}, {"EventCode", code}});
  return object(more);
}

std::string array(const std::vector<std::string>& entries) {
  return fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n"));
}

Files toy(const std::vector<std::string>& entries, const std::string& cpuid) {
  return {{"x86/mapfile.csv", "Family-model,Version,Filename,EventType\n" + cpuid + ",v1,toy,core\n"},
          {"x86/toy/events.json",
           array({event("a", "0x1"), event("b", "0x2"), event("c", "0x3"), event("d", "0x4")})},
          {"x86/toy/metrics.json", array(entries)}};
}

Files armToy(const std::vector<std::string>& entries) {
  return {{"arm64/mapfile.csv", "# MIDR\n0x00000000410fd490,v1,acme/toy,core\n"},
          {"arm64/acme/toy/metrics.json", array(entries)}};
}

Tree load(const Files& files, std::string_view perf, LoadOptions options) {
  MemoryFiles memory;
  for (const auto& [name, text] : files)
    memory.contents[name.starts_with('/') ? name : "/arch/" + name] = text;
  if (options.paths.empty()) options.paths = {"/arch"};
  options.workingDirectory = "/arch";
  if (!perf.empty()) options.perf = &perfNamed(perf);
  return loadTree(memory, options);
}

std::vector<std::string> labels(const std::vector<Finding>& findings, Severity least) {
  std::vector<std::string> found;
  for (const Finding& finding : findings) {
    if (finding.severity >= least) found.emplace_back(trim(fmt::format("{} {}", finding.rule, finding.name)));
  }
  return found;
}

std::vector<std::string> verifyLabels(const Files& files, Severity least) {
  Tree tree = load(files);
  return labels(verify(tree, {}).findings, least);
}

std::vector<std::string> lintLabels(const Files& files, std::string_view perf, Severity least) {
  return labels(lint(load(files, perf), {}).findings, least);
}

}  // namespace pmetric::test
