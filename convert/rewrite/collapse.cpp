#include <algorithm>
#include <bit>

#include "convert/rewrite/referable.hpp"
#include "grammar/print.hpp"

namespace pmetric {
namespace {

/// Up to this many terms or factors, every subset is tried. Past it, only those that a metric has itself.
constexpr size_t mostForAllSubsets = 10;
constexpr size_t longestChain = 64;

/// A bit for each link of a chain.
using Subset = uint64_t;

/// A term of a sum, or a factor of a product.
struct Link {
  NodeId node = noNode;
  /// Whether it is subtracted, or divided by.
  bool inverse = false;
  /// The metric that stands for this link and some others.
  const Metric* named = nullptr;
};

struct Chain {
  bool isSum = false;
  std::vector<Link> links;

  Op opFor(bool inverse) const {
    return isSum ? (inverse ? Op::Subtract : Op::Add) : (inverse ? Op::Divide : Op::Multiply);
  }
  Subset all() const { return ~Subset{0} >> (longestChain - links.size()); }
};

bool has(Subset subset, size_t at) {
  return ((subset >> at) & 1U) != 0;
}

/// The links below a node. `isWhole` keeps a part from being taken apart.
Chain chainAt(const Expression& formula, NodeId root, const auto& isWhole) {
  Chain chain{formula[root].op == Op::Add || formula[root].op == Op::Subtract};
  for (std::vector<Link> pending{{root}}; !pending.empty();) {
    const Link link = pending.back();
    pending.pop_back();
    NodeId id = link.node;
    while (formula[id].op == Op::Group) id = formula[id].left();
    const Node& node = formula[id];
    const bool inverts = node.op == chain.opFor(true);
    // a / (b / c) has no value where c is zero, but a / b * c has one.
    const bool opens = node.op == chain.opFor(false) || (inverts && (chain.isSum || !link.inverse));
    if (opens && (id == root || !isWhole(id)) && chain.links.size() + pending.size() + 2 <= longestChain) {
      pending.insert(pending.end(), {{node.right(), link.inverse != inverts}, {node.left(), link.inverse}});
    } else {
      chain.links.push_back(link);
    }
  }
  return chain;
}

/// Rewrites one formula from the top down, so that the largest parts get names first.
class Collapser {
 public:
  Collapser(const Cpu& cpu, const ReferableMetrics& referable, const Metric& metric, bool regroups)
      : cpu_(cpu),
        referable_(referable),
        metric_(metric),
        syntax_(*metric.expr.syntax),
        regroups_(regroups) {}

  Piece rewrite(NodeId id) const {
    const Node& node = syntax_[id];
    if (metric_.expr.metricAt(id) != noIndex || isZeroTimes(id)) return Piece::typed(syntax_, id);
    if (const Metric* same = metricFor(signatureAt(id))) return nameOf(*same);
    if (regroups_ && node.op >= Op::Add && node.op <= Op::Divide) {
      Chain chain = chainOf(id);
      if (nameSubsets(chain)) return written(chain);
      if (auto piece = chain.isSum ? std::nullopt : distributed(chain)) return *piece;
    }
    std::vector<Piece> operands;
    for (const NodeId child : node.children()) operands.push_back(rewrite(child));
    return Piece::spliced(syntax_, id, operands);
  }

 private:
  static Piece nameOf(const Metric& metric) { return {escapeName(metric.name)}; }
  const Signature& signatureAt(NodeId id) const { return referable_.signatureOf(metric_.expr.nodes[id]); }
  const Metric* metricFor(const Signature& signature) const { return referable_.find(signature, metric_); }

  /// `0 * slots` is there to open an event, and perf's build keeps it only in that form.
  bool isZeroTimes(NodeId id) const {
    const Node& node = syntax_[id];
    return node.op == Op::Multiply && (syntax_[node.left()].is(0) || syntax_[node.right()].is(0));
  }

  Chain chainOf(NodeId id) const {
    return chainAt(syntax_, id,
                   [&](NodeId part) { return isZeroTimes(part) || metricFor(signatureAt(part)) != nullptr; });
  }

  Signature signatureOf(const Chain& chain, Subset subset, bool inverted) const {
    Signature total{chain.isSum ? 0U : 1U};
    for (size_t at = 0; at < chain.links.size(); ++at) {
      if (!has(subset, at)) continue;
      total = Signature::combine(chain.opFor(chain.links[at].inverse != inverted), total,
                                 signatureAt(chain.links[at].node));
    }
    return total;
  }

  /// The links that are those of a metric's own formula, or none.
  Subset linksOf(const Metric& other, const Chain& chain) const {
    const NodeId root = other.expr.root();
    const Chain wanted = chainAt(cpu_.graph, root, [](NodeId) { return false; });
    Subset subset = 0;
    for (const Link& link : wanted.links) {
      size_t at = 0;
      while (at < chain.links.size() &&
             (has(subset, at) || metric_.expr.nodes[chain.links[at].node] != link.node))
        ++at;
      if (at == chain.links.size()) return 0;
      subset |= Subset{1} << at;
    }
    return subset;
  }

  /// Largest first.
  std::vector<Subset> subsetsOf(const Chain& chain) const {
    std::vector<Subset> subsets;
    if (chain.links.size() <= mostForAllSubsets) {
      for (Subset subset = 1; subset <= chain.all(); ++subset) subsets.push_back(subset);
    } else {
      for (const Metric* other : referable_.within(signatureOf(chain, chain.all(), false)))
        subsets.push_back(linksOf(*other, chain));
      for (size_t at = 0; at < chain.links.size(); ++at) subsets.push_back(Subset{1} << at);
    }
    std::ranges::stable_sort(subsets, std::greater(), [](Subset subset) { return std::popcount(subset); });
    return subsets;
  }

  /// Puts one name in place of several links wherever it can, and says whether it did.
  bool nameSubsets(Chain& chain) const {
    Subset taken = 0;
    std::vector<Link> links = chain.links;
    for (const Subset subset : subsetsOf(chain)) {
      if (std::popcount(subset) < 2 || (subset & taken) != 0) continue;
      bool allInverse = true;
      for (size_t at = 0; at < links.size(); ++at)
        allInverse = allInverse && (!has(subset, at) || chain.links[at].inverse);
      for (const bool inverted : {false, true}) {
        const bool allowed =
            (subset & taken) == 0 && (!inverted || allInverse || (chain.isSum && subset != chain.all()));
        const Metric* same = allowed ? metricFor(signatureOf(chain, subset, inverted)) : nullptr;
        if (same == nullptr) continue;
        taken |= subset;
        links[std::countr_zero(subset)] = {noNode, inverted, same};
      }
    }
    chain.links.clear();
    for (size_t at = 0; at < links.size(); ++at) {
      if (!has(taken, at) || links[at].named != nullptr) chain.links.push_back(links[at]);
    }
    return taken != 0;
  }

  /// `(a + b) / c` as a sum of the metrics for `a / c` and `b / c`, with or without the product's constants.
  std::optional<Piece> distributed(const Chain& product) const {
    for (size_t at = 0; at < product.links.size(); ++at) {
      const NodeId id = syntax_.inner(product.links[at].node);
      if (product.links[at].inverse || (syntax_[id].op != Op::Add && syntax_[id].op != Op::Subtract))
        continue;
      Subset constants = 0;
      for (size_t other = 0; other < product.links.size(); ++other)
        constants |= syntax_[product.links[other].node].op == Op::Number ? Subset{1} << other : 0;
      for (const Subset outside : std::set{Subset{0}, constants}) {
        const Subset inside = product.all() & ~outside & ~(Subset{1} << at);
        const auto sum =
            inside == 0 ? std::nullopt : sumOfMetrics(chainOf(id), signatureOf(product, inside, false));
        if (!sum) continue;
        Piece piece = *sum;
        for (size_t other = 0; other < product.links.size(); ++other) {
          if (!has(outside, other)) continue;
          const Piece number = Piece::typed(syntax_, product.links[other].node);
          piece = product.links[other].inverse ? Piece::joined(piece, Op::Divide, number)
                                               : Piece::joined(number, Op::Multiply, piece);
        }
        return piece;
      }
    }
    return std::nullopt;
  }

  /// Nothing unless metrics cover every term, once it is multiplied by `factor`.
  std::optional<Piece> sumOfMetrics(const Chain& sum, const Signature& factor) const {
    Subset taken = 0;
    std::map<int, Link> found;
    for (const Subset subset : subsetsOf(sum)) {
      if (subset == 0 || (subset & taken) != 0) continue;
      const bool inverted = sum.links[std::countr_zero(subset)].inverse;
      const Metric* same =
          metricFor(Signature::combine(Op::Multiply, signatureOf(sum, subset, inverted), factor));
      if (same == nullptr) continue;
      taken |= subset;
      found[std::countr_zero(subset)] = {noNode, inverted, same};
    }
    Chain named{.isSum = true};
    for (const auto& entry : found) named.links.push_back(entry.second);
    return taken == sum.all() ? std::optional(written(named)) : std::nullopt;
  }

  Piece written(Chain chain) const {
    const auto lead = std::ranges::find(chain.links, false, &Link::inverse);
    std::optional<Piece> piece;
    if (lead == chain.links.end()) piece = {chain.isSum ? "0" : "1", Op::Number};
    if (lead != chain.links.end()) std::rotate(chain.links.begin(), lead, lead + 1);
    for (const Link& link : chain.links) {
      const Piece next = link.named != nullptr ? nameOf(*link.named) : rewrite(link.node);
      piece = piece ? Piece::joined(*piece, chain.opFor(link.inverse), next) : next;
    }
    return *piece;
  }

  const Cpu& cpu_;
  const ReferableMetrics& referable_;
  const Metric& metric_;
  const Syntax& syntax_;
  bool regroups_;
};

}  // namespace

std::vector<Proposal> collapse(const RewriteRequest& request) {
  const ReferableMetrics referable(request);
  std::vector<Proposal> proposals;
  for (const MetricId id : innerFirst(request.cpu)) {
    const Metric& metric = request.cpu.metrics[id];
    // A standard metric, or one of sys/, also serves CPUs that lack the other metrics.
    const bool isShared = metric.system || metric.entry->find(Key::MetricExpr) != metric.expr.field;
    if (request.licences[id] == RewriteRequest::Licence::None || isShared ||
        referable.extentOf(metric.expr.root()).depth > deepestRewrite)
      continue;
    const Syntax& syntax = *metric.expr.syntax;
    const bool regroups = request.licences[id] == RewriteRequest::Licence::Full;
    Piece piece = Collapser(request.cpu, referable, metric, regroups).rewrite(syntax.root());
    if (piece.text != syntax.textOf(syntax.root()))
      proposals.push_back({id, Key::MetricExpr, std::move(piece.text)});
  }
  return proposals;
}

}  // namespace pmetric
