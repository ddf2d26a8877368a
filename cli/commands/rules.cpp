#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output/json.hpp"
#include "cli/output/terminal.hpp"
#include "cli/rule_catalogue.hpp"

namespace pmetric {
namespace {

using Rules = std::vector<const RuleInfo*>;

void writePage(std::ostream& out, const RuleInfo& rule) {
  const std::string_view language = rule.exampleFile.substr(rule.exampleFile.rfind('.') + 1);
  out << fmt::format("## {}\n\n{}\n\n{}\n\n{}\n\n", rule.name,
                     wrapped(fmt::format("*{}.* {}", nameOf(rule.severity), rule.summary)),
                     wrapped(rule.explanation),
                     wrapped(fmt::format("What it cannot see: {}", rule.cannotSee)));
  out << fmt::format("Reported:\n\n```{0}\n{1}\n```\n\nAccepted:\n\n```{0}\n{2}\n```\n", language, rule.bad,
                     rule.good);
}

void writeManual(std::ostream& out, const Rules& rules) {
  out << "# Rules\n\n"
         "`pmetric rules --format markdown` writes this page from the rules themselves, and `pmetric rules "
         "NAME`\n"
         "prints one section. The severity is the gravest that a rule reports. The examples stand for a file "
         "of\n"
         "a Sapphire Rapids folder, in an architecture with the standard metric `ipc`.\n\n"
         "| Rule | Severity | Reports |\n|---|---|---|\n";
  for (const RuleInfo* rule : rules)
    out << fmt::format("| [{0}](#{0}) | {1} | {2} |\n", rule->name, nameOf(rule->severity), rule->summary);
  for (const RuleInfo* rule : rules) writePage(out << '\n', *rule);
}

void writeJson(std::ostream& out, const Rules& rules) {
  JsonWriter(out).array("rules", rules, [](JsonWriter& json, const RuleInfo* rule) {
    json.member("name", rule->name)
        .member("severity", nameOf(rule->severity))
        .member("summary", rule->summary);
    json.member("explanation", rule->explanation)
        .member("cannot_see", rule->cannotSee)
        .member("bad", rule->bad)
        .member("good", rule->good);
  });
}

}  // namespace

ExitStatus runRules(const Options& options, Console& console) {
  const RuleInfo* one = ruleNamed(options.subject);
  if (one == nullptr && !options.subject.empty()) throw Refusal(unknownRuleMessage(options.subject));
  if (options.format == "json") {
    writeJson(console.out, one != nullptr ? Rules{one} : allRules());
  } else if (one != nullptr) {
    writePage(console.out, *one);
  } else if (options.format == "markdown") {
    writeManual(console.out, allRules());
  } else {
    for (const RuleInfo* rule : allRules())
      console.out << fmt::format("{:26}{:9}{}\n", rule->name, nameOf(rule->severity), rule->summary);
  }
  return Clean;
}

}  // namespace pmetric
