#include "arch/drivers.hpp"

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Rows = std::vector<const KernelPmu*>;

Rows about(const Rows& rows, std::string_view pmu) {
  Rows found;
  std::ranges::copy_if(rows, std::back_inserter(found), [&](const KernelPmu* row) {
    return pmu == defaultCore ? row->core : row->named(pmu);
  });
  return found;
}

/// `lists` says whether a row has a list of the kind asked about, and `has` whether the name is in it.
Drivers::Offer offer(const Rows& general, const Rows& exact, const auto& lists, const auto& has) {
  const auto offers = [&](const KernelPmu* row) { return lists(row) && has(row); };
  if (std::ranges::any_of(exact, offers)) return Drivers::Offer::Offered;
  if (std::ranges::none_of(general, offers)) return Drivers::Offer::Never;
  return std::ranges::any_of(exact, lists) ? Drivers::Offer::OnOtherModels : Drivers::Offer::Offered;
}

/// The rows that are closest to this CPU and list terms.
Rows termRows(const Rows& general, const Rows& exact, std::string_view pmu) {
  for (const Rows* rows : {&exact, &general}) {
    Rows found = about(*rows, pmu);
    std::erase_if(found, [](const KernelPmu* row) { return !row->terms; });
    if (!found.empty()) return found;
  }
  return {};
}

}  // namespace

Drivers::Drivers(const Kernel& kernel, std::string_view architecture, const std::vector<std::string>& cpuids,
                 const PerfVersion& perf) {
  for (const KernelPmu& row : kernel.pmus) {
    if (!row.filter.admitsArchitecture(architecture) || (row.until != 0 && perf.release > row.until))
      continue;
    if (row.filter.cpuids.empty()) {
      general_.push_back(&row);
    } else if (!cpuids.empty() &&
               std::ranges::all_of(cpuids, [&](const std::string& id) { return row.filter.admitsId(id); })) {
      exact_.push_back(&row);
    }
  }
  // Without an architecture, what holds for the core PMU of one says nothing about this CPU's.
  knowsArchitecture_ = !architecture.empty();
}

Rows Drivers::rowsFor(std::string_view pmu) const {
  Rows rows = about(exact_, pmu);
  std::ranges::copy(about(general_, pmu), std::back_inserter(rows));
  return rows;
}

Drivers::Offer Drivers::event(std::string_view pmu, std::string_view name) const {
  const std::string folded = lower(name);
  return offer(
      about(general_, pmu), about(exact_, pmu), [](const KernelPmu* row) { return row->events.has_value(); },
      [&](const KernelPmu* row) { return listed(row->events.value_or(""), folded); });
}

Drivers::Offer Drivers::term(std::string_view pmu, std::string_view name) const {
  return offer(
      about(general_, pmu), about(exact_, pmu), [](const KernelPmu* row) { return row->terms.has_value(); },
      [&](const KernelPmu* row) { return row->terms && row->terms->contains(name); });
}

bool Drivers::knowsTerms(std::string_view pmu) const {
  return !termRows(general_, exact_, pmu).empty();
}

std::string Drivers::termNames(std::string_view pmu) const {
  std::string names;
  for (const KernelPmu* row : termRows(general_, exact_, pmu)) {
    for (const auto& term : row->terms.value_or(KernelPmu::Terms()))
      names += (names.empty() ? "" : " ") + term.first;
  }
  return names;
}

int Drivers::width(std::string_view pmu, std::string_view term) const {
  int widest = 0;
  for (const KernelPmu* row : termRows(general_, exact_, pmu)) {
    if (!row->terms || !row->terms->contains(term)) continue;
    const int bits = row->terms->find(term)->second;
    if (bits == 0) return 0;
    widest = std::max(widest, bits);
  }
  return widest;
}

int Drivers::counters(std::string_view pmu) const {
  const Rows rows = rowsFor(pmu);
  const auto found = std::ranges::find_if(rows, [](const KernelPmu* row) { return row->counters > 0; });
  return found == rows.end() ? 0 : (*found)->counters;
}

std::optional<uint64_t> Drivers::genericCode(std::string_view name) const {
  if (!knowsArchitecture_) return std::nullopt;
  for (const KernelPmu* row : rowsFor(defaultCore)) {
    if (const auto found = row->generic.find(name); found != row->generic.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace pmetric
