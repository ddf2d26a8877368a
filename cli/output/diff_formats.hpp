#pragma once

#include <ostream>

#include "cli/output/terminal.hpp"
#include "verify/symbolic/diff.hpp"

namespace pmetric {

void writeDiffText(std::ostream& out, const Diff& diff, const Palette& palette);
void writeDiffMarkdown(std::ostream& out, const Diff& diff);
void writeDiffJson(std::ostream& out, const Diff& diff);

}  // namespace pmetric
