#pragma once

#include <tsl/robin_map.h>

#include <map>
#include <memory>
#include <set>

#include "arch/dimension.hpp"
#include "arch/drivers.hpp"
#include "arch/event_spec.hpp"
#include "arch/file_system.hpp"
#include "arch/json_file.hpp"
#include "arch/mapfile.hpp"
#include "arch/unit.hpp"
#include "grammar/graph.hpp"
#include "grammar/syntax.hpp"
#include "grammar/text.hpp"

namespace pmetric {

using MetricId = uint32_t;
constexpr uint32_t noIndex = UINT32_MAX;

template <typename Value>
using CaselessMap = tsl::robin_map<std::string_view, Value, CaselessHash, CaselessEqual>;

/// The files that the CPUs of one architecture share.
struct Architecture {
  /// The folder's name; empty for CPUs that lie in no tree.
  std::string name;
  /// Which of `knownArchitectures` it is; empty if that is not known.
  std::string family;
  Path path;
  /// Whether the user asked about the architecture's own files, and not only about some of its CPUs.
  bool chosen = false;
  std::unique_ptr<Mapfile> mapfile;
  std::vector<const JsonFile*> standardFiles;
  /// What ArchStdEvent can name.
  CaselessMap<const Entry*> standards;
  /// The CPU folders as a mapfile would name them; all of them if the architecture is chosen.
  std::vector<std::string> folders;
};

/// An entry of a CPU's file, with the standard entry that its ArchStdEvent names.
struct Definition {
  const Entry* entry = nullptr;
  const Entry* standard = nullptr;
  std::string_view name;
  /// The PMU name that its Unit maps to. For a metric, this is also its scope.
  std::string_view pmu;
  /// Whether it lies in a sys/ folder.
  bool system = false;
  /// The next event, or metric, of this name in any case.
  uint32_t nextOfName = noIndex;

  /// The entry's own non-empty string, or else the standard entry's.
  const Field* field(Key key) const;
  std::string_view text(Key key) const;
  /// The place of that value, or else of the definition's name.
  Location where(Key key) const;
  Location where() const;
};

struct Event : Definition {
  /// Whether it only names a standard entry that cannot be had, so that its encoding is not known.
  bool unresolved = false;
};

/// Why perf cannot use a name in a formula.
struct NameFault {
  enum class Kind : uint8_t {
    UnknownEvent,
    UnknownMetric,
    UnknownLiteral,
    UnknownPmu,
    UnknownTerm,
    UnknownModifier,
    MalformedEvent,
    WrongPmu,
    WrongCase,
    NotInDriver,
  };

  Kind kind = Kind::UnknownEvent;
  std::string message;
  std::string advice;
  /// A spelling of the whole name that certainly says what was meant.
  std::optional<std::string> fix;
  /// How far the name that the advice offers is from the one typed.
  size_t distance = SIZE_MAX;
};

/// What perf opens for a name that is not a metric.
struct Counter {
  enum class Origin : uint8_t { Unknown, Json, Driver, Hardware, Software, Tool, Terms };

  Origin origin = Origin::Unknown;
  /// The PMU as the tables call it; `defaultCore` for a bare name that opens on every core PMU.
  std::string pmu;
  /// The PMU as the formula names it, where that picks one instance of several.
  std::string instance;
  /// The event's own name, without PMU, terms or modifiers; empty if it is given by terms alone.
  std::string eventName;
  const Event* event = nullptr;
  /// Whether it sums the events of this name on several kinds of core, whose encodings may differ.
  bool onSeveralCores = false;
  /// The terms that the formula adds.
  std::vector<Term> terms;
  std::string modifiers;
  std::optional<NameFault> fault;
  /// Why the name could not be checked, if so.
  std::string_view unchecked;

  /// A retirement latency is an average, not a count.
  bool isLatency() const { return contains(modifiers, "R"); }
  /// Seconds in one unit of a time event, and 0 for any other event.
  double seconds() const;
};

/// What one symbol of a formula stands for: a metric, or else a leaf of the CPU's graph.
struct Binding {
  MetricId metric = noIndex;
  NodeId leaf = noNode;
  /// False if perf folds away every part of the formula that has it.
  bool needed = true;
  std::optional<NameFault> fault;
};

struct Formula {
  /// Null for a formula that comes from no JSON file.
  const Field* field = nullptr;
  /// Null if there is no formula.
  std::shared_ptr<const Syntax> syntax;
  /// One for each symbol of the syntax.
  std::vector<Binding> bindings;
  /// For each node of the syntax, its node in the CPU's graph. Empty if perf cannot work out the formula.
  std::vector<NodeId> nodes;
  /// Why perf gives up on the formula before it opens any event.
  std::optional<FormulaProblem> abandoned;

  bool parsed() const { return syntax && !syntax->error; }
  bool sound() const { return !nodes.empty(); }
  NodeId root() const { return nodes.back(); }
  Location where(NodeId syntaxNode) const { return field->where(syntax->spans[syntaxNode].whole); }
  /// The metric that a node of the syntax names, if it does.
  MetricId metricAt(NodeId syntaxNode) const;
};

struct Metric : Definition {
  Formula expr;
  Formula threshold;
  ScaleUnit scale;
  /// The items of MetricGroup, untrimmed.
  std::vector<std::string_view> groups;
  /// Higher than that of every metric that it refers to, cycles apart.
  uint32_t rank = 0;

  std::string_view description() const { return text(Key::BriefDescription); }
  bool inGroup(std::string_view group) const;
};

/// One folder of a tree, as perf sees it on that CPU: names resolved, and all formulas in one graph.
struct Cpu {
  /// The folder under `arch`, such as "x86/skylake".
  std::string name;
  /// The folder as a mapfile names it.
  std::string folder;
  Path path;
  const Architecture* architecture = nullptr;
  const PerfVersion* perf = nullptr;
  /// False for a CPU that is only loaded to be compared with.
  bool chosen = true;
  /// Sample ids of the models that the mapfile gives this folder.
  std::vector<std::string> cpuids;
  Drivers drivers;

  std::vector<const JsonFile*> files;
  /// Files that only supply names: findings in them are not the user's concern.
  std::vector<const JsonFile*> context;
  /// False for an event list that the user named, whose own metrics are not part of this CPU.
  bool contextHasMetrics = true;
  /// Whether an event that the files lack is certainly missing.
  bool hasEventList = true;
  /// Names of entries that are too broken to be events or metrics.
  std::vector<std::string_view> brokenNames;

  std::vector<Event> events;
  std::vector<Metric> metrics;
  /// The first event and the first metric of each name.
  CaselessMap<uint32_t> eventIndex;
  CaselessMap<MetricId> metricIndex;
  /// The PMU name of each Unit in use.
  std::map<std::string_view, std::string> pmuOfUnits;
  bool hybrid = false;

  Graph graph;
  /// One for each symbol of the graph; empty for a literal.
  std::vector<Counter> counters;
  tsl::robin_map<std::string, NodeId> leaves;
  /// One for each node of the graph.
  std::vector<Dimension> dimensions;
  /// For each knot of metrics that refer to one another, one way round it.
  std::vector<std::vector<MetricId>> cycles;
  size_t faultyNames = 0;

  /// Looking for the nearest name costs a pass over all names, so a CPU full of faults gets only so many.
  bool suggestsNames() const { return faultyNames < 200; }
  /// The metric that perf finds for a reference from a metric whose Unit maps to `scope`.
  MetricId findMetric(std::string_view metricName, std::string_view scope) const;
  const Counter& counterAt(NodeId leaf) const { return counters[graph[leaf].symbol]; }
  bool isContext(const SourceFile* file) const;
  /// The groups that its metricgroups.json describes; nothing if it has no such file.
  std::optional<std::set<std::string_view>> describedGroups() const;
  /// Whether a broken file or entry may have been meant to define a name.
  bool mayHide(std::string_view missing) const;
};

}  // namespace pmetric
