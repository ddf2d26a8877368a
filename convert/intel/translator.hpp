#pragma once

#include "convert/intel/model.hpp"

namespace pmetric::intel {

/// Why a formula has no form in perf.
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
  /// A note where that is known and expected.
  Severity severity = Severity::Warning;

  static Untranslatable expected(const std::string& why);
};

/// Turns Intel's formulas for one kind of core into perf's, with constants folded so that no dead arm opens
/// events.
class Translator {
 public:
  /// Says what a word stands for; noNode leaves it to be an event.
  using Lookup = std::function<NodeId(const std::string& word)>;

  /// `unit` is empty but on a hybrid.
  Translator(const Model& model, std::string unit);

  NodeId translate(std::string_view formula, const Lookup& lookup);
  /// What our data says a word stands for, or noNode.
  NodeId builtIn(const std::string& word);
  /// An event of Intel's, with its suffixes.
  NodeId event(const std::string& word);
  NodeId symbol(Op op, const std::string& name);
  NodeId number(double value) { return graph_.number(value); }
  NodeId add(Op op, NodeId a, NodeId b = 0, NodeId c = 0);

  const Node& operator[](NodeId id) const { return graph_[id]; }
  std::string text(NodeId id) const;

 private:
  NodeId build(const Syntax& syntax, const std::function<NodeId(const Symbol&)>& leaf);

  const Model& model_;
  std::string unit_;
  CaselessMap<const Toml*> builtIns_;
  Graph graph_;
  std::map<std::string, NodeId> symbols_;
};

/// An event of Intel's as a perf formula names it, without backslashes.
std::string perfEvent(const Model& model, const std::string& unit, std::string word);

}  // namespace pmetric::intel
