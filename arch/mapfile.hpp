#pragma once

#include <vector>

#include "arch/cpuid.hpp"
#include "grammar/source.hpp"

namespace pmetric {

/// One line of a mapfile that is neither blank nor a comment.
struct MapRow {
  Span line;
  std::vector<Span> cells;
  CpuidPattern pattern;

  /// As written, relative to the architecture's folder; empty if the row is too short.
  std::string_view folder;
  /// perf skips the first line, whatever it holds.
  bool skipped = false;
};

/// Points into its source, so it does not move.
struct Mapfile {
  /// With an empty `architecture`, the ids say which one it is.
  Mapfile(std::string path, std::string text, std::string_view architecture, const PerfVersion& perf);

  /// The row that perf picks for an id: the first that matches.
  const MapRow* rowFor(const std::string& cpuid) const;

  SourceFile source;
  std::string architecture;
  std::vector<MapRow> rows;
};

/// perf finds a row's folder through a C identifier, in which '/' and '-' both become '_'.
bool sameTable(std::string_view folder, std::string_view other);

}  // namespace pmetric
