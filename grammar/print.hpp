#pragma once

#include <functional>
#include <string>

#include "grammar/expression.hpp"

namespace pmetric {

struct PrintOptions {
  /// A name to print in place of a subtree, or nothing.
  std::function<std::string_view(NodeId)> nameOf;
  /// Printing stops with "..." past this many bytes, since a graph can stand for a vast text.
  size_t limit = SIZE_MAX;
};

/// A text with the formula's value that perf's build and its run-time parser both accept and read alike,
/// provided that the names in it start with a letter.
std::string print(const Expression& expression, NodeId root, const PrintOptions& options = {});

/// Whether an operand, the first being at 0, needs brackets for both of perf's parsers to read it as one.
bool needsBrackets(Op parent, Op child, size_t position);
/// The shortest exact form that both parsers accept.
std::string printNumber(double value);
/// Puts a backslash before each '-', ',' and '='.
std::string escapeName(std::string_view name);

}  // namespace pmetric
