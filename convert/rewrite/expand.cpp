#include <fmt/format.h>

#include "convert/rewrite/piece.hpp"
#include "convert/rewrite/rewriter.hpp"
#include "grammar/finding.hpp"

namespace pmetric {
namespace {

constexpr double mostBytesPerCpu = 32 << 20;

class Expander {
 public:
  explicit Expander(const RewriteRequest& request)
      : request_(request), cpu_(request.cpu), extents_(extentsOf(cpu_)), order_(innerFirst(cpu_)) {}

  std::vector<Proposal> run() {
    const std::vector<bool> needed = neededMetrics();
    refuseIfTooLarge(needed);
    std::vector<Proposal> proposals;
    expanded_.resize(cpu_.metrics.size());
    for (const MetricId id : order_) {
      if (!needed[id]) continue;
      const Formula& formula = cpu_.metrics[id].expr;
      expanded_[id] = textOf(formula);
      if (isWanted(id) && expanded_[id].text != formula.syntax->textOf(formula.syntax->root()))
        proposals.push_back({id, Key::MetricExpr, expanded_[id].text});
    }
    return proposals;
  }

 private:
  bool isWanted(MetricId id) const { return request_.licences[id] == RewriteRequest::Licence::Full; }

  /// The metric to write out in place of a node, if there is one.
  MetricId inlinedAt(const Formula& formula, NodeId id) const {
    if ((*formula.syntax)[id].op != Op::Name) return noIndex;
    const Binding& binding = formula.bindings[(*formula.syntax)[id].symbol];
    if (binding.metric == noIndex || !binding.needed) return noIndex;
    const double events = extents_[cpu_.metrics[binding.metric].expr.root()].events;
    return request_.namedFrom && events >= static_cast<double>(*request_.namedFrom) ? noIndex
                                                                                    : binding.metric;
  }

  std::vector<bool> neededMetrics() const {
    std::vector<bool> needed(cpu_.metrics.size());
    for (size_t at = order_.size(); at-- > 0;) {
      const MetricId id = order_[at];
      needed[id] = needed[id] || isWanted(id);
      const Formula& formula = cpu_.metrics[id].expr;
      for (NodeId node = 0; needed[id] && node < formula.nodes.size(); ++node) {
        if (const MetricId inner = inlinedAt(formula, node); inner != noIndex) needed[inner] = true;
      }
    }
    return needed;
  }

  void refuseIfTooLarge(const std::vector<bool>& needed) const {
    std::vector<double> bytes(cpu_.metrics.size());
    std::vector<double> depths(cpu_.metrics.size());
    double all = 0;
    for (const MetricId id : order_) {
      if (!needed[id]) continue;
      const Metric& metric = cpu_.metrics[id];
      const Syntax& syntax = *metric.expr.syntax;
      bytes[id] = static_cast<double>(syntax.text.size());
      std::vector<double> depth(syntax.nodes.size());
      for (NodeId node = 0; node < syntax.nodes.size(); ++node) {
        for (const NodeId child : syntax[node].children())
          depth[node] = std::max(depth[node], depth[child] + (syntax[node].op == Op::Group ? 0 : 1));
        const MetricId inner = inlinedAt(metric.expr, node);
        if (inner == noIndex) continue;
        bytes[id] += bytes[inner] + 2 - static_cast<double>(syntax.textOf(node).size());
        depth[node] = depths[inner];
      }
      depths[id] = depth.back();
      all += bytes[id];
      const bool grows = bytes[id] > static_cast<double>(syntax.text.size());
      const char* limit = bytes[id] > maxFormulaBytes            ? "256 KiB"
                          : grows && depths[id] > deepestRewrite ? "500 operations deep"
                          : all > mostBytesPerCpu                ? "32 MiB with the CPU's other formulas"
                                                                 : nullptr;
      if (limit == nullptr) continue;
      throw Refusal(
          fmt::format("{}:{}: expanded, '{}' would be more than {}; keep some names with --expr-events",
                      metric.where().file->path(), metric.where().position().line, clip(metric.name), limit));
    }
  }

  Piece textOf(const Formula& formula) const {
    const Syntax& syntax = *formula.syntax;
    if (const MetricId alias = inlinedAt(formula, syntax.root()); alias != noIndex) return expanded_[alias];
    std::map<uint32_t, std::pair<uint32_t, std::string>> replacements;
    for (const Node& node : syntax.nodes) {
      for (size_t at = 0; at < arity(node.op); ++at) {
        const MetricId inner = inlinedAt(formula, node.operands[at]);
        const Span span = syntax.spans[node.operands[at]].whole;
        if (inner != noIndex) replacements[span.begin] = {span.end, expanded_[inner].asOperand(node.op, at)};
      }
    }
    Piece piece{"", syntax.nodes.back().op};
    uint32_t copied = syntax.spans.back().whole.begin;
    for (const auto& [begin, replacement] : replacements) {
      piece.text.append(Span{copied, begin}.of(syntax.text)).append(replacement.second);
      copied = replacement.first;
    }
    piece.text += Span{copied, syntax.spans.back().whole.end}.of(syntax.text);
    return piece;
  }

  const RewriteRequest& request_;
  const Cpu& cpu_;
  std::vector<Extent> extents_;
  std::vector<MetricId> order_;
  std::vector<Piece> expanded_;
};

}  // namespace

std::vector<Proposal> expand(const RewriteRequest& request) {
  return Expander(request).run();
}

}  // namespace pmetric
