#include "convert/rewrite/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/parallel.hpp"
#include "arch/reporter.hpp"
#include "convert/rewrite/sameness.hpp"
#include "lint/fix.hpp"
#include "verify/symbolic/solver/solver.hpp"

namespace pmetric {
namespace {

using Licence = RewriteRequest::Licence;

/// The work on one CPU, which goes round until all that is proposed is proved.
struct Attempt {
  RewriteRequest request;
  std::vector<Proposal> proposals;
  /// Why a metric's last proposal was dropped.
  std::map<MetricId, std::string> reasons;
  bool settled = false;

  bool restrain(MetricId id, const std::string& reason) {
    Licence& licence = request.licences[id];
    if (licence == Licence::None || std::ranges::find(proposals, id, &Proposal::metric) == proposals.end())
      return false;
    licence = licence == Licence::Full ? Licence::Cautious : Licence::None;
    reasons[id] = reason;
    settled = false;
    return true;
  }

  /// Blames the metric's own rewrite, or failing that the rewrites of those that it names.
  bool blame(MetricId id, const std::string& reason) {
    if (restrain(id, reason)) return true;
    const Metric& metric = request.cpu.metrics[id];
    bool any = false;
    for (const Formula* formula : {&metric.expr, &metric.threshold}) {
      for (const Binding& binding : formula->bindings) {
        if (binding.metric != noIndex)
          any = restrain(binding.metric, fmt::format("for '{}', which uses it, {}", metric.name, reason)) ||
                any;
      }
    }
    return any;
  }
};

/// A new key goes after MetricExpr, laid out like it.
Edit editFor(const Metric& metric, const Proposal& proposal) {
  if (const Field* field = metric.field(proposal.key)) return {field->where(), escapeJson(proposal.text)};
  if (const Field* empty = metric.entry->find(proposal.key))
    return {empty->where(), escapeJson(proposal.text)};
  const Field& formula = *metric.expr.field;
  const std::string_view before = formula.file->text().substr(0, formula.keySpan.begin - 1);
  const std::string_view indent = before.substr(before.find_last_not_of(" \t\r\n") + 1);
  const std::string_view colon = Span{formula.keySpan.end, formula.valueSpan.begin}.of(formula.file->text());
  const uint32_t end = formula.valueSpan.end + 1;
  return {{formula.file, {end, end}},
          fmt::format(",{}\"{}{}{}\"", indent, infoOf(proposal.key).name, colon, escapeJson(proposal.text))};
}

class Rewriting {
 public:
  Rewriting(const Tree& tree, const FileSystem& files, const RewriteOptions& options)
      : tree_(tree), files_(files), options_(options) {
    for (const Cpu& cpu : tree.cpus) {
      for (const JsonFile* file : cpu.files) allow(*file);
      // A shared file is only changed if every CPU that it serves is checked.
      for (const JsonFile* file : cpu.architecture->standardFiles) {
        if (cpu.architecture->chosen) allow(*file);
      }
    }
    for (const Cpu& cpu : tree.cpus) {
      Attempt& attempt = attempts_.emplace_back(Attempt{{cpu, {}, options.namedFrom}});
      for (const Metric& metric : cpu.metrics)
        attempt.request.licences.push_back(isAsked(metric) ? Licence::Full : Licence::None);
    }
  }

  Rewritten run() {
    Rewritten result;
    do {
      parallelFor(attempts_.size(), options_.load.jobs, [&](size_t at) {
        if (!attempts_[at].settled) attempts_[at].proposals = options_.rewriter(attempts_[at].request);
      });
      EditedFiles edited(files_);
      edited.edit(tree_, edits());
      result.files = edited.edited();
      if (result.files.empty()) break;
      prove(edited);
    } while (!std::ranges::all_of(attempts_, &Attempt::settled));
    for (const Attempt& attempt : attempts_) report(attempt, result);
    sortFindings(result.findings);
    return result;
  }

 private:
  void allow(const JsonFile& file) {
    if (std::ranges::any_of(options_.load.paths, [&](const Path& path) { return isWithin(file.path, path); }))
      writable_.insert(&file.source);
  }

  bool isAsked(const Metric& metric) const {
    return metric.expr.field != nullptr && writable_.contains(metric.expr.field->file) &&
           options_.selection.picks(metric);
  }

  std::vector<Edit> edits() const {
    std::vector<Edit> all;
    for (const Attempt& attempt : attempts_) {
      for (const Proposal& proposal : attempt.proposals) {
        Edit edit = editFor(attempt.request.cpu.metrics[proposal.metric], proposal);
        if (writable_.contains(edit.where.file)) all.push_back(std::move(edit));
      }
    }
    return all;
  }

  void prove(const EditedFiles& edited) {
    // A shared file ties the CPUs of its architecture together.
    std::set<Path> open;
    for (const Attempt& attempt : attempts_) {
      const Cpu& cpu = attempt.request.cpu;
      if (!attempt.settled)
        open.insert(cpu.architecture->standardFiles.empty() ? cpu.path : cpu.architecture->path);
    }
    LoadOptions load = options_.load;
    load.wanted = [&](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
      return open.contains(cpu.path) || open.contains(architecture.path);
    };
    const Tree after = loadTree(edited, load);
    std::vector<std::vector<Difference>> differences(attempts_.size());
    parallelFor(attempts_.size(), load.jobs, [&](size_t at) {
      const Cpu& before = attempts_[at].request.cpu;
      const auto now = std::ranges::find(after.cpus, before.path, &Cpu::path);
      if (now != after.cpus.end()) differences[at] = differencesBetween(before, *now, solver_);
      attempts_[at].settled = true;
    });
    for (size_t at = 0; at < attempts_.size(); ++at) {
      for (const Difference& difference : differences[at]) blameAll(attempts_[at], difference);
    }
    if (!std::ranges::all_of(attempts_, &Attempt::settled)) return;
    for (size_t at = 0; at < attempts_.size(); ++at) {
      if (differences[at].empty()) continue;
      const Cpu& cpu = attempts_[at].request.cpu;
      throw Refusal(fmt::format("cannot rewrite {}: for '{}', {}", cpu.name,
                                cpu.metrics[differences[at][0].metric].name, differences[at][0].reason));
    }
  }

  void blameAll(Attempt& attempt, const Difference& difference) {
    attempt.blame(difference.metric, difference.reason);
    const Metric& metric = attempt.request.cpu.metrics[difference.metric];
    for (Attempt& other : attempts_) {
      const std::vector<Metric>& metrics = other.request.cpu.metrics;
      for (MetricId id = 0; metric.standard != nullptr && &other != &attempt && id < metrics.size(); ++id) {
        if (metrics[id].standard == metric.standard)
          other.blame(id, fmt::format("on {}, {}", attempt.request.cpu.name, difference.reason));
      }
    }
  }

  void report(const Attempt& attempt, Rewritten& result) const {
    const Cpu& cpu = attempt.request.cpu;
    std::set<MetricId> changed;
    for (const Proposal& proposal : attempt.proposals) changed.insert(proposal.metric);
    result.metrics += changed.size();
    Reporter reporter(notRewritten, cpu.name, result.findings);
    for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
      const Metric& metric = cpu.metrics[id];
      if (!isAsked(metric) || changed.contains(id)) continue;
      if (attempt.reasons.contains(id))
        reporter.add(metric.where(), metric, "left as it was: " + attempt.reasons.at(id),
                     "rewrite it by hand, and check it with 'pmetric diff'");
      if (!metric.expr.sound())
        reporter.add(metric.where(), metric, "left as it was, for an error in or below it",
                     "'pmetric lint' shows the error");
    }
    for (const JsonFile* file : cpu.files) {
      if (!writable_.contains(&file->source) || file->describesGroups()) continue;
      for (const Field& field : file->fields) {
        if ((field.key == Key::MetricName || field.key == Key::MetricExpr) && field.type != JsonType::String)
          reporter.add(field.where(), "", "left as it was, as this is no string", "'pmetric lint' says more");
      }
      if (file->error)
        reporter.add({&file->source, file->error->span}, "", "left as it was: " + file->error->message,
                     file->error->advice);
    }
  }

  const Tree& tree_;
  const FileSystem& files_;
  const RewriteOptions& options_;
  std::set<const SourceFile*> writable_;
  std::deque<Attempt> attempts_;
  Solver solver_;
};

}  // namespace

constexpr RuleInfo notRewritten{
    .name = "not-rewritten",
    .severity = Severity::Warning,
    .summary = "`convert expand`, `collapse` or `percent` left a metric as it was.",
    .explanation = "A rewrite is kept only where it is proved to show the same value, which cannot be done "
                   "for a metric with an error. No configuration hides this finding.",
    .cannotSee = "Files outside PATH, which are never rewritten.",
    .bad = R"([{"MetricName": "cpi", "MetricExpr": "cycles / instructoins"}])",
    .good = R"([{"MetricName": "cpi", "MetricExpr": "cycles / instructions"}])",
};

Rewritten rewrite(const Tree& tree, const FileSystem& files, const RewriteOptions& options) {
  return Rewriting(tree, files, options).run();
}

}  // namespace pmetric
