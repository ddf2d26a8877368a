#pragma once

#include <string>

#include "arch/cpu.hpp"

namespace pmetric {

/// The new text of a part of a formula. Rewriting text, not trees, keeps the author's spelling elsewhere.
struct Piece {
  std::string text;
  /// Its outermost operator, which says where it needs brackets.
  Op op = Op::Name;

  static Piece typed(const Syntax& syntax, NodeId id) {
    return {std::string(syntax.textOf(id)), syntax[id].op};
  }
  static Piece joined(const Piece& left, Op op, const Piece& right);
  /// A node as it was typed, with these operands.
  static Piece spliced(const Syntax& syntax, NodeId id, std::span<const Piece> operands);

  std::string asOperand(Op parent, size_t position) const;
};

/// The size of a formula once its inner metrics are written out. It can be vast, so these are not integers.
struct Extent {
  double nodes = 1;
  double events = 0;
  double depth = 1;
};

/// One for each node of the CPU's graph.
std::vector<Extent> extentsOf(const Cpu& cpu);

/// The CPU's sound metrics, each after those that it refers to.
std::vector<MetricId> innerFirst(const Cpu& cpu);

}  // namespace pmetric
