#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// A claim as it was typed, in a file or on the command line.
struct Statement {
  /// Refuses a text that is not a claim.
  Statement(std::string_view text, Location place, std::string from);

  bool appliesTo(const Cpu& cpu) const;
  std::string_view text() const { return syntax->text; }

  std::shared_ptr<const Syntax> syntax;
  Location where;
  /// Shown with each proof that rests on it.
  std::string origin;
  CpuFilter filter;
  /// Folders as --cpu takes them; none means every CPU that has its names.
  std::vector<std::string> cpus;
  /// Of a claim: what it may take for granted.
  std::vector<Statement> assumptions;
};

/// The statements of [[fact]] or [[claim]] rows.
std::vector<Statement> readStatements(const Toml& rows, bool areClaims);

/// Events of which one thing is known.
struct EventFamilies {
  bool has(std::string_view eventName) const;

  CpuFilter filter;
  /// Globs in lower case.
  std::vector<std::string> families;
  std::string source;
};

/// What verify/symbolic/data/facts.toml says.
struct Knowledge {
  static const Knowledge& builtIn();

  Toml data;
  std::vector<Statement> facts;
  std::vector<EventFamilies> bitSets;
  std::vector<EventFamilies> beyondCycles;
};

/// Whether a filter takes in every model of a CPU.
bool admits(const CpuFilter& filter, const Cpu& cpu);

}  // namespace pmetric
