#include "verify/symbolic/knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "arch/tree.hpp"
#include "grammar/finding.hpp"

namespace pmetric {
namespace {

constexpr std::string_view factData =
#include "facts.inc"
    ;

std::string placeOf(const Location& where) {
  return fmt::format("{}:{}", where.file->path(), where.position().line);
}

std::vector<EventFamilies> readFamilies(const Toml& rows) {
  std::vector<EventFamilies> all;
  for (const Toml& row : rows.items()) {
    row.allowOnly("arch cpuids families source");
    all.push_back({CpuFilter::from(row), row["families"].texts(), row.required("source")});
    for (std::string& glob : all.back().families) glob = lower(glob);
  }
  return all;
}

}  // namespace

bool EventFamilies::has(std::string_view eventName) const {
  const std::string name = lower(eventName);
  return std::ranges::any_of(families, [&](const std::string& glob) {
    return matchesGlob(glob, contains(glob, ".") ? name : name.substr(0, name.find('.')));
  });
}

Statement::Statement(std::string_view text, Location place, std::string from)
    : syntax(std::make_shared<const Syntax>(parse(text, Dialect::Claim, newestPerf()))),
      where(place),
      origin(std::move(from)) {
  if (const auto& error = syntax->error) {
    throw Refusal(fmt::format("{}: in '{}', column {}: {}; {}", placeOf(where), clip(text),
                              error->span.begin + 1, error->message, error->advice));
  }
  const Op top = (*syntax)[syntax->inner(syntax->root())].op;
  if (!isComparison(top) && !isLogic(top) && top != Op::If && top != Op::HasEvent && top != Op::CpuId &&
      top != Op::Literal) {
    throw Refusal(fmt::format("{}: '{}' claims nothing; compare it with ==, <=, >=, < or >", placeOf(where),
                              clip(text)));
  }
  for (const Node& node : syntax->nodes) {
    if (!isComparison(node.op) || !isComparison((*syntax)[node.left()].op)) continue;
    throw Refusal(fmt::format("{}: in '{}', perf reads 'a < b < c' as '(a < b) < c'; write 'a < b & b < c'",
                              placeOf(where), clip(text)));
  }
}

bool admits(const CpuFilter& filter, const Cpu& cpu) {
  if (!filter.architecture.empty() && filter.architecture != cpu.architecture->family) return false;
  return filter.cpuids.empty() ||
         (!cpu.cpuids.empty() &&
          std::ranges::all_of(cpu.cpuids, [&](const std::string& id) { return filter.admitsId(id); }));
}

bool Statement::appliesTo(const Cpu& cpu) const {
  return admits(filter, cpu) && (cpus.empty() || std::ranges::any_of(cpus, [&](const std::string& given) {
                                   return namesCpu(given, cpu.name);
                                 }));
}

std::vector<Statement> readStatements(const Toml& rows, bool areClaims) {
  std::vector<Statement> statements;
  for (const Toml& row : rows.items()) {
    row.allowOnly(areClaims ? "holds assume cpu arch cpuids" : "holds source cpu arch cpuids");
    if (row["holds"].texts().empty()) row.refuse(fmt::format("this [[{}]] needs 'holds'", row.key()));
    for (const std::string& text : row["holds"].texts()) {
      const std::string source = row["source"].text();
      Statement& statement =
          statements.emplace_back(text, row["holds"].where(), source.empty() ? placeOf(row.where()) : source);
      statement.filter = CpuFilter::from(row);
      statement.cpus = row["cpu"].texts();
      for (const std::string& assumed : row["assume"].texts()) {
        statement.assumptions.emplace_back(assumed, row["assume"].where(), placeOf(row["assume"].where()));
      }
    }
  }
  return statements;
}

const Knowledge& Knowledge::builtIn() {
  static const Knowledge knowledge = [] {
    Knowledge known{Toml::parse("facts.toml", std::string(factData))};
    known.facts = readStatements(known.data["fact"], false);
    known.bitSets = readFamilies(known.data["bit_set"]);
    known.beyondCycles = readFamilies(known.data["beyond_cycles"]);
    return known;
  }();
  return knowledge;
}

}  // namespace pmetric
