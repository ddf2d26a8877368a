#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "arch/calculation.hpp"
#include "arch/cpuid.hpp"
#include "cli/commands.hpp"
#include "cli/output/json.hpp"
#include "cli/output/text.hpp"
#include "cli/settings.hpp"
#include "grammar/nearest.hpp"
#include "grammar/requested.hpp"
#include "grammar/syntax.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// perf's two passes over one formula: the first picks the events, the second sees only those.
class Evaluation {
 public:
  Evaluation(const Options& options, const PerfVersion& perf)
      : source_("<formula>", options.subject),
        syntax_(parse(options.subject, Dialect::RunTime, perf)),
        settings_(parseSettings(options.settings)),
        cpuid_(options.cpuid),
        perf_(perf) {
    if (syntax_.error)
      fail(ruleFor(syntax_.error->kind), syntax_.error->span, syntax_.error->message, syntax_.error->advice);
    std::vector<double> inputs;
    for (SymbolId id = 0; id < syntax_.symbols.size(); ++id) inputs.push_back(inIdPass(id));
    if (!findings.empty()) return;
    const Requests requests = requestedSymbols(syntax_, inputs, perf);
    if (abandoned(requests.failure)) return;
    for (SymbolId id = 0; id < inputs.size(); ++id) {
      const Op op = syntax_.symbols[id].op;
      if (requests.needed[id] && (op == Op::Name || op == Op::SourceCount)) events.insert(nameOf(id));
    }
    for (SymbolId id = 0; id < inputs.size(); ++id) inputs[id] = inValuePass(id, inputs[id]);
    std::vector<double> values;
    if (!abandoned(evaluate(syntax_, inputs, perf, values))) value = values.back();
  }

  std::vector<Finding> findings;
  std::set<std::string> events;
  double value = NAN;

 private:
  void fail(std::string_view rule, Span span, std::string message, std::string advice) {
    findings.push_back({rule, Severity::Error, {&source_, span}, std::move(message), std::move(advice)});
  }

  bool abandoned(const std::optional<EvaluationFailure>& failure) {
    if (failure)
      fail("syntax-error", syntax_.spans[failure->node].token, std::string(failure->reason),
           "correct the divisor");
    return failure.has_value();
  }

  double setting(const std::string& name, double otherwise) const {
    const auto found = settings_.find(name);
    return found == settings_.end() ? otherwise : found->second;
  }

  std::string nameOf(SymbolId id) const {
    return withParameter(syntax_.symbols[id].name,
                         static_cast<unsigned>(std::clamp(setting("?", 0), 0.0, 1e9)));
  }

  double inIdPass(SymbolId id) {
    const Symbol& symbol = syntax_.symbols[id];
    if (symbol.op == Op::HasEvent) return settings_.contains(nameOf(id)) ? 1 : 0;
    if (symbol.op == Op::CpuId && !cpuid_.empty())
      return CpuidPattern(architectureOfId(cpuid_), symbol.name, perf_).matches(cpuid_) ? 1 : 0;
    if (symbol.op != Op::Literal && symbol.op != Op::CpuId) return NAN;
    const double given = setting(symbol.op == Op::Literal ? lower(symbol.name) : symbol.label(), NAN);
    if (symbol.op == Op::Literal && !perf_.knowsLiteral(symbol.name)) {
      fail("unknown-literal", syntax_.symbolSpans[id], fmt::format("unknown literal '{}'", clip(symbol.name)),
           Nearest(symbol.name)
               .offerWords(perf_.literals)
               .advice(fmt::format("perf {} has: {}", perf_.name, perf_.literals)));
    } else if (std::isnan(given)) {
      fail("unknown-literal", syntax_.symbolSpans[id], fmt::format("{} has no value", clip(symbol.label())),
           symbol.op == Op::CpuId ? "give --cpuid ID" : fmt::format("give --set '{}=VALUE'", symbol.name));
    }
    return given;
  }

  double inValuePass(SymbolId id, double before) const {
    const Symbol& symbol = syntax_.symbols[id];
    const std::string name = nameOf(id);
    const bool counted = events.contains(name) && settings_.contains(name);
    switch (symbol.op) {
      case Op::Name: return counted ? setting(name, NAN) : NAN;
      case Op::SourceCount: return counted ? setting(symbol.label(), 1) : NAN;
      case Op::HasEvent: return counted ? 1 : 0;
      default: return before;
    }
  }

  SourceFile source_;
  Syntax syntax_;
  std::map<std::string, double> settings_;
  std::string cpuid_;
  const PerfVersion& perf_;
};

}  // namespace

ExitStatus runEval(const Options& options, Console& console) {
  if (!options.paths.empty()) return runEvalOnTree(options, console);

  const Evaluation evaluation(options, options.perf.empty() ? newestPerf() : perfNamed(options.perf));
  const bool sound = evaluation.findings.empty();
  if (options.format == "json") {
    JsonWriter json(console.out);
    if (sound) json.member("value", evaluation.value).strings("events", evaluation.events);
    writeFindings(json, evaluation.findings);
  } else if (sound) {
    console.out << fmt::format("{}\n", std::isnan(evaluation.value) ? NAN : evaluation.value);
  } else {
    writeFindings(console.out, evaluation.findings, Palette(console.colour));
  }
  return sound ? Clean : Findings;
}

}  // namespace pmetric
