#include "verify/live/counting/counters.hpp"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "arch/pmu_name.hpp"
#include "verify/live/counting/open_event.hpp"

namespace pmetric {
namespace {

using State = CountRow::State;

/// The events of a group that is split are told apart by this many times their position.
constexpr uint32_t splitGroupStep = 1U << 20U;

/// Why an event is not even tried, if it is not.
std::string reasonToWithhold(const Counter& counter, const CountingTarget& target) {
  if (counter.isLatency())
    return "a retirement latency needs sampling, or a RetirementLatencyMean in the files";
  if (counter.origin == Counter::Origin::Software) return "";
  const bool needsCore = isCorePmu(counter.pmu) && counter.origin != Counter::Origin::Unknown;
  const bool lacksDriver = !isCorePmu(counter.pmu) && !target.cpu.drivers.rowsFor(counter.pmu).empty() &&
                           std::ranges::none_of(target.machine.pmus, [&](const SystemPmu& pmu) {
                             return namesPmu(pmu.name, counter.pmu);
                           });
  if ((needsCore || lacksDriver) && std::ranges::none_of(target.machine.pmus, &SystemPmu::isCore))
    return fmt::format("the machine has no {} PMU, as is usual in a virtual machine",
                       needsCore ? "core" : counter.pmu);
  return counter.origin == Counter::Origin::Hardware || counter.pmu == "msr" ? "" : target.foreign;
}

/// What perf takes for a retirement latency unless it is told to sample; 0 if the files give none.
double listedLatency(const Counter& counter) {
  if (!counter.isLatency() || counter.event == nullptr) return 0;
  const Field* mean = counter.event->entry->find(keyNamed("RetirementLatencyMean"));
  return mean != nullptr ? std::strtod(std::string(mean->text).c_str(), nullptr) : 0;
}

}  // namespace

OpenCounters::OpenCounters(const CountingTarget& target, const Plan& plan, const std::vector<size_t>& groups,
                           pid_t task, bool taskExecs)
    : target_(target), task_(task), startsOnExec_(taskExecs && !target.systemWide) {
  // Counters can take every descriptor. So sysfs is read first, and one is kept back for ending the workload.
  std::vector<Batch> batches;
  for (const size_t group : groups) {
    const Plan::Event& leader = plan.events[plan.groups[group].events[0]];
    for (unsigned parameter = 0; parameter < target.machine.parameters(leader.spelling); ++parameter)
      std::ranges::move(addGroup(plan, group, parameter), std::back_inserter(batches));
  }
  const std::ifstream keptBack("/dev/null");
  for (const Batch& batch : batches) openWeakly(batch);
}

OpenCounters::~OpenCounters() {
  closeFrom(0);
}

void OpenCounters::closeFrom(size_t first) {
  for (; descriptors_.size() > first; descriptors_.pop_back()) close(descriptors_.back().number);
}

std::vector<OpenCounters::Batch> OpenCounters::addGroup(const Plan& plan, size_t group, unsigned parameter) {
  std::map<const SystemPmu*, std::vector<Member>> byPmu;
  for (const uint32_t index : plan.groups[group].events) {
    const Plan::Event& event = plan.events[index];
    CountRow& row = rows_.emplace_back(CountRow{.event = withParameter(event.spelling, parameter),
                                                .count = listedLatency(event.counter),
                                                .group = static_cast<uint32_t>(group + 1)});
    usesListedLatency = usesListedLatency || row.count > 0;
    if (row.count > 0) continue;
    const auto openings = encode(target_.cpu, event.counter, target_.machine, parameter);
    row.why = reasonToWithhold(event.counter, target_);
    if (row.why.empty() && openings && !target_.systemWide && openings->front().pmu != nullptr &&
        openings->front().pmu->needsCpus)
      row.why = "uncore events count the whole system; add -a";
    if (!row.why.empty() || !openings) {
      row.state = row.why.empty() ? State::NotSupported : State::Withheld;
      if (row.why.empty()) row.why = openings.error();
      continue;
    }
    row.instances = openings->size();
    for (const Opening& opening : *openings)
      byPmu[opening.pmu].push_back({rows_.size() - 1, &event.counter, opening});
  }
  std::vector<Batch> batches;
  for (const auto& [pmu, members] : byPmu) {
    std::vector<int> cpus = !target_.systemWide                    ? std::vector{-1}
                            : pmu != nullptr && !pmu->cpus.empty() ? pmu->cpus
                                                                   : target_.machine.online;
    std::set<std::string> packages;
    if (target_.systemWide && members[0].opening.perPackage)
      std::erase_if(cpus, [&](int cpu) { return !packages.insert(target_.machine.packageOf(cpu)).second; });
    batches.push_back({members, cpus});
  }
  return batches;
}

// As in perf, the members of a group that does not fit are counted one by one, on every CPU alike.
void OpenCounters::openWeakly(const Batch& batch) {
  const size_t first = descriptors_.size();
  if (openTogether(batch)) return;
  closeFrom(first);
  Batch topdown{{}, batch.cpus};
  for (size_t at = 0; at < batch.members.size(); ++at) {
    const Member& member = batch.members[at];
    if (needsSlotsLeader(*member.counter) || countsSlots(target_.cpu, *member.counter)) {
      topdown.members.push_back(member);
      continue;
    }
    rows_[member.row].group = rows_[member.row].group % splitGroupStep + (at + 1) * splitGroupStep;
    openTogether({{member}, batch.cpus});
  }
  if (openTogether(topdown)) return;
  for (const Member& member : topdown.members) giveUp(member, EINVAL);
}

bool OpenCounters::openTogether(const Batch& batch) {
  for (const int cpu : batch.cpus) {
    int leader = -1;
    for (const Member& member : batch.members) {
      if (rows_[member.row].state != State::Counted) continue;
      const auto openUnder = [&](int descriptor) {
        const auto opened = openEvent(member.opening, member.counter->modifiers,
                                      {target_.systemWide ? -1 : task_, cpu, descriptor, startsOnExec_});
        if (opened) descriptors_.push_back({opened->descriptor, member.row, descriptor < 0});
        return opened;
      };
      const auto opened = openUnder(leader);
      // Only an event that opens alone shows that the group was the trouble.
      if (!opened && leader >= 0 && (opened.error() == EINVAL || opened.error() == EBADF) && openUnder(-1))
        return false;
      if (!opened) giveUp(member, opened.error());
      userOnly = userOnly || (opened && opened->userOnly);
      if (opened && leader < 0) leader = opened->descriptor;
    }
  }
  return true;
}

void OpenCounters::giveUp(const Member& member, int error) {
  CountRow& row = rows_[member.row];
  const auto reason = [&] { return std::generic_category().message(error); };
  const bool isLacking = error == ENOENT || error == ENXIO || error == EINVAL || error == EOPNOTSUPP;
  row.state = isLacking ? State::NotSupported : State::Withheld;
  row.why =
      isLacking ? fmt::format("the kernel refuses {}: {}", row.event, reason())
      : error == EACCES || error == EPERM
          ? fmt::format("counting it is not allowed; run as root, or set kernel.perf_event_paranoid to {}",
                        target_.systemWide ? 0 : 1)
      : error == EMFILE ? "there are too few file descriptors; raise 'ulimit -n', or use --passes"
                        : "the kernel cannot open it: " + reason();
}

void OpenCounters::start() const {
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.leads && !startsOnExec_) ioctl(descriptor.number, PERF_EVENT_IOC_ENABLE, 0);
  }
}

std::vector<CountRow> OpenCounters::read() {
  struct Total {
    double raw = 0;
    double scaled = 0;
    double enabled = 0;
    double running = 0;
    size_t descriptors = 0;
  };
  std::vector<Total> totals(rows_.size());
  for (Descriptor& descriptor : descriptors_) {
    std::array<uint64_t, 3> now = descriptor.last;
    std::ignore = ::read(descriptor.number, now.data(), sizeof now);
    const auto since = [&](size_t at) { return static_cast<double>(now[at] - descriptor.last[at]); };
    Total& total = totals[descriptor.row];
    total = {total.raw + since(0), total.scaled + (since(2) > 0 ? since(0) * since(1) / since(2) : 0),
             total.enabled + since(1), total.running + since(2), total.descriptors + 1};
    descriptor.last = now;
  }
  std::vector<CountRow> rows = rows_;
  for (size_t at = 0; at < rows.size(); ++at) {
    const Total& total = totals[at];
    CountRow& row = rows[at];
    if (total.descriptors == 0 || row.state != State::Counted) continue;
    // A task is on one kind of core at a time, so the counters of all kinds share one span of time.
    const double enabled = total.enabled / static_cast<double>(target_.systemWide ? 1 : total.descriptors);
    row.running = enabled > 0 ? std::min(total.running / enabled, 1.0) : 1;
    if (total.running == 0) row.state = State::NotCounted;
    if (total.running > 0)
      row.count = std::round(target_.systemWide ? total.scaled : total.raw / row.running);
  }
  return rows;
}

}  // namespace pmetric
