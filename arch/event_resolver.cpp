#include "arch/event_resolver.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/generic_events.hpp"
#include "arch/pmu_name.hpp"
#include "grammar/nearest.hpp"

namespace pmetric {
namespace {

using Kind = NameFault::Kind;
using Origin = Counter::Origin;
using Offer = Drivers::Offer;

/// The terms that perf's event parser takes for any PMU.
constexpr std::string_view builtInTerms = "config config1 config2 name period freq branch_type time "
                                          "call-graph stack-size max-stack nr inherit no-inherit overwrite "
                                          "no-overwrite percore aux-output aux-sample-size metric-id";

std::string_view displayed(std::string_view pmu) {
  return pmu == defaultCore ? "the core PMU" : pmu;
}

class Resolver {
 public:
  Resolver(const Cpu& cpu, std::string_view scope) : cpu_(cpu), scope_(isHybridCore(scope) ? scope : "") {}

  Counter resolve(std::string_view name) {
    auto spec = parseEventSpec(name);
    if (!spec) {
      fail(Kind::MalformedEvent, spec.error().message, spec.error().advice);
      return counter_;
    }
    if (spec->terms.empty() || !findPmu(spec->head)) findByName(spec->head, !spec->terms.empty());
    for (Term& term : spec->terms) {
      if (!counter_.fault || counter_.fault->kind == Kind::NotInDriver) addTerm(std::move(term));
    }
    counter_.modifiers = spec->modifiers;
    checkModifiers();
    return counter_;
  }

 private:
  void fail(Kind kind, std::string message, std::string advice) {
    if (!counter_.fault || counter_.fault->kind == Kind::NotInDriver)
      counter_.fault = {kind, std::move(message), std::move(advice)};
  }

  void found(Origin origin, std::string_view pmu, std::string_view name) {
    counter_.origin = origin;
    counter_.pmu = pmu;
    counter_.eventName = name;
  }

  std::string_view corePmu() const { return scope_.empty() ? defaultCore : scope_; }

  /// The first JSON event of a name whose PMU passes a test.
  const Event* jsonEvent(std::string_view name, const auto& fits) const {
    const auto first = cpu_.eventIndex.find(name);
    for (uint32_t at = first == cpu_.eventIndex.end() ? noIndex : first->second; at != noIndex;
         at = cpu_.events[at].nextOfName) {
      if (fits(cpu_.events[at].pmu)) return &cpu_.events[at];
    }
    return nullptr;
  }

  bool findGeneric(std::string_view name, bool amongTerms) {
    // Since these events became JSON, their case no longer matters.
    const std::string spelt = cpu_.perf->genericEventsAreJson ? lower(name) : std::string(name);
    const bool onCore = !amongTerms || isCorePmu(counter_.pmu);
    const std::string pmu = amongTerms ? counter_.pmu : std::string(corePmu());
    if (!amongTerms && listed(toolEvents, spelt)) {
      found(Origin::Tool, "tool", spelt);
    } else if ((!amongTerms || counter_.pmu == "software") && listed(softwareEvents, spelt)) {
      found(Origin::Software, "software", usualName(spelt));
    } else if (onCore && (listed(hardwareEvents, spelt) || isCacheEvent(name))) {
      found(Origin::Hardware, pmu, listed(hardwareEvents, spelt) ? usualName(spelt) : name);
    } else if (const auto code = rawEventCode(name, amongTerms)) {
      found(Origin::Terms, pmu, "");
      counter_.terms.push_back({"config", std::to_string(*code)});
    } else {
      return false;
    }
    return true;
  }

  /// A name with no PMU opens on every PMU that has it.
  void findByName(std::string_view name, bool hasTerms) {
    const Event* event = jsonEvent(
        name, [&](std::string_view pmu) { return scope_.empty() || !isHybridCore(pmu) || pmu == scope_; });
    if (event != nullptr && (event->pmu == "tool" || event->pmu == "software") && findGeneric(name, false))
      return;
    if (event != nullptr) {
      counter_.event = event;
      counter_.onSeveralCores =
          isHybridCore(event->pmu) && scope_.empty() &&
          jsonEvent(name, [&](std::string_view pmu) { return pmu != event->pmu; }) != nullptr;
      return found(Origin::Json,
                   counter_.onSeveralCores || event->pmu == defaultCore ? corePmu() : event->pmu,
                   event->name);
    }
    if (findGeneric(name, false)) return;
    for (const KernelPmu* row : cpu_.drivers.general()) {
      if (row->events && listed(*row->events, lower(name)) &&
          findInDriver(row->core ? corePmu() : row->names[0], name))
        return;
    }
    if (hasTerms && !contains(name, ".") && !isUpper(name[0])) return failOnPmu(name);
    failOnEvent(name, corePmu());
  }

  bool findInDriver(std::string_view pmu, std::string_view name) {
    const Offer offer = cpu_.drivers.event(pmu, name);
    if (offer == Offer::Never) return false;
    found(Origin::Driver, pmu, name);
    if (offer == Offer::OnOtherModels) {
      fail(Kind::NotInDriver,
           fmt::format("the kernel offers no event '{}' on {} of this CPU", name, displayed(pmu)),
           "remove the metric, or guard the event with has_event");
    }
    return true;
  }

  bool findPmu(const std::string& head) {
    const auto rows = cpu_.drivers.rowsFor(head);
    if (std::ranges::any_of(rows, &KernelPmu::core)) {
      const bool kindKnown = cpu_.hasEventList && cpu_.architecture->family == "x86";
      if (kindKnown && isHybridCore(head) != cpu_.hybrid) {
        fail(Kind::WrongPmu,
             fmt::format("a CPU with {} of core has no PMU '{}'", cpu_.hybrid ? "several kinds" : "one kind",
                         head),
             fmt::format("write '{}@...@'", !cpu_.hybrid     ? "cpu"
                                            : scope_.empty() ? "cpu_core"
                                                             : scope_));
      } else if (!scope_.empty() && head != withoutUncorePrefix(scope_) && isHybridCore(head)) {
        fail(Kind::WrongPmu, fmt::format("a metric of {} cannot use an event of {}", scope_, head),
             fmt::format("write '{}@...@'", scope_));
      }
      found(Origin::Terms, isHybridCore(head) ? head : defaultCore, "");
      return true;
    }
    const auto table =
        std::ranges::find_if(cpu_.pmuOfUnits, [&](const auto& unit) { return namesPmu(head, unit.second); });
    if (table == cpu_.pmuOfUnits.end() && rows.empty()) return false;
    found(Origin::Terms, table != cpu_.pmuOfUnits.end() ? table->second : head, "");
    if (withoutUncorePrefix(head) != withoutUncorePrefix(counter_.pmu))
      counter_.instance = withoutUncorePrefix(head);
    return true;
  }

  /// Why names on the counter's PMU cannot be checked, if so.
  std::string_view unknowable() const {
    const auto rows = cpu_.drivers.rowsFor(counter_.pmu);
    const auto open =
        std::ranges::find_if(rows, [](const KernelPmu* row) { return !row->unknowable.empty(); });
    if (open != rows.end()) return (*open)->unknowable;
    return rows.empty() ? "their PMU's driver is not known" : "";
  }

  void addTerm(Term term) {
    if (term.name == "event" && term.value && !isDigit((*term.value)[0]) && *term.value != "?")
      term = {*term.value};
    // The PMU of an event that we cannot look up is not known either.
    if (counter_.origin == Origin::Unknown && !counter_.unchecked.empty())
      return counter_.terms.push_back(std::move(term));
    const Offer offer = cpu_.drivers.term(counter_.pmu, term.name);
    const bool builtIn = listed(builtInTerms, term.name) || listed(cpu_.perf->laterTerms, term.name);
    if (!builtIn && offer == Offer::Never && !term.value && counter_.eventName.empty())
      return findOnPmu(term.name);
    if (offer == Offer::OnOtherModels) {
      fail(Kind::NotInDriver,
           fmt::format("{} of this CPU has no term '{}'", displayed(counter_.pmu), term.name),
           "its terms are: " + cpu_.drivers.termNames(counter_.pmu));
    } else if (!builtIn && offer == Offer::Never && cpu_.drivers.knowsTerms(counter_.pmu)) {
      const std::string terms = cpu_.drivers.termNames(counter_.pmu);
      fail(Kind::UnknownTerm,
           fmt::format("unknown term '{}' for {}", clip(term.name), displayed(counter_.pmu)),
           Nearest(term.name)
               .offerWords(terms)
               .offerWords(builtInTerms)
               .advice("its terms are: " + clip(terms, 200)));
    } else if (!builtIn && offer == Offer::Never && counter_.unchecked.empty()) {
      counter_.unchecked = "the terms of their PMU are not known";
    }
    if (offer != Offer::Never || term.name.starts_with("config")) checkValue(term);
    counter_.terms.push_back(std::move(term));
  }

  void checkValue(const Term& term) {
    if (!term.value && cpu_.drivers.width(counter_.pmu, term.name) > 1) {
      fail(Kind::MalformedEvent,
           fmt::format("the term '{}' has more than one bit, so it needs a value", term.name),
           fmt::format("write '{}\\=1'", term.name));
    } else if (term.value && !contains(*term.value, "?") &&
               (!parseInteger(*term.value) || contains(*term.value, "X"))) {
      fail(Kind::MalformedEvent,
           fmt::format("the value '{}' of the term '{}' is not a number", clip(*term.value), term.name),
           "write it in decimal, or in hexadecimal after '0x'");
    }
  }

  void findOnPmu(std::string_view name) {
    const std::string pmu = counter_.pmu;
    const bool core = isCorePmu(pmu);
    counter_.event = jsonEvent(name, [&](std::string_view own) {
      return core ? own == defaultCore || own == "cpum_cf" || withoutUncorePrefix(own) == pmu
                  : namesPmu(pmu, own);
    });
    if (pmu == "software" && findGeneric(name, true)) return;
    if (counter_.event != nullptr) return found(Origin::Json, pmu, counter_.event->name);
    if (findGeneric(name, true) || findInDriver(pmu, name)) return;
    counter_.eventName = name;
    // Some vendors list a firmware PMU's events in JSON without a Unit.
    counter_.unchecked = unknowable();
    if (counter_.unchecked.empty()) failOnEvent(name, pmu);
  }

  /// Whether the files may simply not show a name, in which case it is counted as not checked.
  bool excused(std::string_view name) {
    if (!cpu_.hasEventList) counter_.unchecked = "there is no event list; name one with --events";
    if (cpu_.hasEventList && cpu_.mayHide(name))
      counter_.unchecked = "a broken file or entry may define them";
    return !counter_.unchecked.empty();
  }

  void failOnEvent(std::string_view name, std::string_view pmu) {
    counter_.eventName = name;
    counter_.pmu = pmu;
    if (const Event* other = jsonEvent(name, [](std::string_view) { return true; })) {
      return fail(
          Kind::WrongPmu,
          fmt::format("'{}' is an event of {}, not of {}", name, displayed(other->pmu), displayed(pmu)),
          isHybridCore(other->pmu)
              ? "use an event of this kind of core, or change the metric's Unit"
              : fmt::format("leave out the PMU; terms can follow as '{}@term\\=1@'", name));
    }
    if (excused(name)) return;
    Nearest nearest(name);
    for (const Event& event : std::span(cpu_.events).first(cpu_.suggestsNames() ? cpu_.events.size() : 0))
      nearest.offer(event.name);
    for (const KernelPmu* row : cpu_.drivers.rowsFor(pmu)) nearest.offerWords(row->events.value_or(""));
    nearest.offerWords(hardwareEvents).offerWords(softwareEvents).offerWords(toolEvents);
    fail(Kind::UnknownEvent, fmt::format("unknown event '{}'", clip(name)),
         nearest.advice("add the event to this CPU's files, or correct the name"));
    counter_.fault->distance = nearest.name().empty() ? SIZE_MAX : nearest.distance();
  }

  void failOnPmu(std::string_view name) {
    counter_.pmu = name;
    if (excused(name)) return;
    Nearest nearest(withoutUncorePrefix(name));
    for (const auto& unit : cpu_.pmuOfUnits) nearest.offer(withoutUncorePrefix(unit.second));
    for (const KernelPmu* row : cpu_.drivers.general()) {
      for (const std::string& known : row->names) nearest.offer(known);
    }
    fail(Kind::UnknownPmu, fmt::format("unknown PMU '{}'", clip(name)),
         nearest.advice("correct the name, or describe a new driver's PMU in pmetric.toml"));
  }

  void checkModifiers() {
    const std::string& modifiers = counter_.modifiers;
    const std::string advice =
        fmt::format("perf {} has the modifiers {}", cpu_.perf->name, fmt::join(cpu_.perf->modifiers, " "));
    for (const char letter : std::string_view(modifiers).substr(0, 32)) {
      if (!contains(cpu_.perf->modifiers, {&letter, 1})) {
        return fail(Kind::UnknownModifier,
                    fmt::format("unknown modifier '{}' on '{}'", clip(modifiers), clip(counter_.eventName)),
                    advice);
      }
      if (cpu_.perf->rejectsRepeatedModifier &&
          std::ranges::count(modifiers, letter) > (letter == 'p' ? 3 : 1)) {
        return fail(Kind::UnknownModifier, fmt::format("the modifier '{}' is repeated", letter),
                    "give it once");
      }
    }
  }

  const Cpu& cpu_;
  /// The kind of core that the metric is for, or empty for all.
  std::string_view scope_;
  Counter counter_;
};

}  // namespace

Counter resolveEvent(const Cpu& cpu, std::string_view name, std::string_view scope) {
  return Resolver(cpu, scope).resolve(name);
}

}  // namespace pmetric
