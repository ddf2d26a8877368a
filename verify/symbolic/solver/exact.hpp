#pragma once

#include <gmpxx.h>

#include <span>

#include "grammar/expression.hpp"

namespace pmetric {

using Rational = mpq_class;

/// The decimal fraction that was typed for a number: 0.1 is one tenth.
Rational exactly(double number);

/// Whether a statement holds over the rationals, where rounding cannot have made it so.
/// False, too, where the numbers grow past all reason.
bool holdsExactly(const Expression& statement, std::span<const double> inputs);

}  // namespace pmetric
