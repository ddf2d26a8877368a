#include "verify/live/counting/counters.hpp"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace pmetric {
namespace {

using State = CountRow::State;

bool raiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::exchange(limit.rlim_cur, limit.rlim_max) < limit.rlim_max &&
         setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

/// Why an event is not even tried, if it is not.
std::string reasonToWithhold(const Counter& counter, const CountingTarget& target) {
  if (counter.isLatency()) return "a retirement latency needs sampling, which only perf does";
  if (counter.origin == Counter::Origin::Software) return "";
  const bool needsCore = isCorePmu(counter.pmu) && counter.origin != Counter::Origin::Unknown;
  if (needsCore && std::ranges::none_of(target.machine.pmus, &SystemPmu::isCore))
    return "the machine has no core PMU, as is usual in a virtual machine";
  return counter.origin == Counter::Origin::Hardware || counter.pmu == "msr" ? "" : target.foreign;
}

}  // namespace

OpenCounters::OpenCounters(const CountingTarget& target, const Plan& plan, const std::vector<size_t>& groups,
                           pid_t task, bool taskExecs)
    : target_(target), task_(task), startsOnExec_(taskExecs) {
  for (const size_t group : groups) {
    const Plan::Event& leader = plan.events[plan.groups[group].events[0]];
    for (unsigned parameter = 0; parameter < target.machine.parameters(leader.spelling); ++parameter)
      addGroup(plan, group, parameter);
  }
}

OpenCounters::~OpenCounters() {
  for (const Descriptor& descriptor : descriptors_) close(descriptor.number);
}

void OpenCounters::addGroup(const Plan& plan, size_t group, unsigned parameter) {
  std::map<const SystemPmu*, std::vector<Member>> byPmu;
  for (const uint32_t index : plan.groups[group].events) {
    const Plan::Event& event = plan.events[index];
    CountRow& row = rows_.emplace_back(
        CountRow{.event = fmt::format("{}", fmt::join(split(event.spelling, '?'), std::to_string(parameter))),
                 .group = static_cast<uint32_t>(group + 1),
                 .why = reasonToWithhold(event.counter, target_)});
    const auto openings = encode(target_.cpu, event.counter, target_.machine, parameter);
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
  for (const auto& [pmu, members] : byPmu) {
    std::vector<int> cpus = !target_.systemWide                    ? std::vector{-1}
                            : pmu != nullptr && !pmu->cpus.empty() ? pmu->cpus
                                                                   : target_.machine.online;
    std::set<std::string> packages;
    if (target_.systemWide && members[0].opening.perPackage)
      std::erase_if(cpus, [&](int cpu) { return !packages.insert(target_.machine.packageOf(cpu)).second; });
    for (const int cpu : cpus) openGroup(members, cpu);
  }
}

void OpenCounters::openGroup(const std::vector<Member>& members, int cpu) {
  int leader = -1;
  for (const Member& member : members) {
    if (rows_[member.row].state != State::Counted) continue;
    int number = open(member, cpu, leader);
    bool leads = leader < 0;
    // The group is weak: an event that does not fit in it is counted apart.
    if (number < 0 && !leads && (errno == EINVAL || errno == EBADF || errno == ENOSPC) &&
        !needsSlotsLeader(*member.counter)) {
      number = open(member, cpu, -1);
      leads = true;
      rows_[member.row].group += 1U << 20U;
    }
    if (number < 0) giveUp(member, errno);
    if (number >= 0) descriptors_.push_back({number, member.row, leads});
    if (number >= 0 && leader < 0) leader = number;
  }
}

int OpenCounters::open(const Member& member, int cpu, int leader) {
  const std::string& modifiers = member.counter->modifiers;
  const bool picksLevels = modifiers.find_first_of("ukh") != std::string::npos;
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = member.opening.type;
  attributes.config = member.opening.config[0];
  attributes.config1 = member.opening.config[1];
  attributes.config2 = member.opening.config[2];
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.inherit = !target_.systemWide;
  attributes.disabled = leader < 0;
  attributes.enable_on_exec = leader < 0 && startsOnExec_ && !target_.systemWide;
  attributes.exclude_user = picksLevels && !contains(modifiers, "u");
  attributes.exclude_kernel = picksLevels && !contains(modifiers, "k");
  attributes.exclude_hv = picksLevels && !contains(modifiers, "h");
  attributes.exclude_host = contains(modifiers, "G") && !contains(modifiers, "H");
  attributes.exclude_guest = contains(modifiers, "H") && !contains(modifiers, "G");
  attributes.exclude_idle = contains(modifiers, "I");
  const auto attempt = [&] {
    return static_cast<int>(syscall(SYS_perf_event_open, &attributes, target_.systemWide ? -1 : task_, cpu,
                                    leader, PERF_FLAG_FD_CLOEXEC));
  };
  int number = attempt();
  if (number < 0 && errno == EMFILE && raiseDescriptorLimit()) number = attempt();
  if (number < 0 && errno == EOPNOTSUPP) {
    attributes.exclude_guest = true;
    number = attempt();
  }
  if (number < 0 && errno == EACCES && !picksLevels) {
    attributes.exclude_kernel = attributes.exclude_hv = true;
    number = attempt();
    userOnly_ = userOnly_ || number >= 0;
    // A PMU that cannot leave the kernel out refuses this, but what stands in the way is the permission.
    if (number < 0 && errno == EINVAL && (member.opening.pmu == nullptr || !member.opening.pmu->isCore))
      errno = EACCES;
  }
  return number;
}

void OpenCounters::giveUp(const Member& member, int error) {
  CountRow& row = rows_[member.row];
  const std::string reason = std::generic_category().message(error);
  const bool isLacking = error == ENOENT || error == ENXIO || error == EINVAL || error == EOPNOTSUPP;
  row.state = isLacking ? State::NotSupported : State::Withheld;
  row.why =
      isLacking ? fmt::format("the kernel refuses {}: {}", row.event, reason)
      : error == EACCES || error == EPERM
          ? fmt::format("counting it is not allowed; run as root, or set kernel.perf_event_paranoid to {}",
                        target_.systemWide ? 0 : 1)
      : error == EMFILE ? "there are too few file descriptors; raise 'ulimit -n', or use --passes"
                        : "the kernel cannot open it: " + reason;
}

void OpenCounters::start() const {
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.leads && (target_.systemWide || !startsOnExec_))
      ioctl(descriptor.number, PERF_EVENT_IOC_ENABLE, 0);
  }
}

std::vector<CountRow> OpenCounters::read() {
  std::vector<CountRow> rows = rows_;
  std::vector<std::pair<double, double>> times(rows.size());
  for (Descriptor& descriptor : descriptors_) {
    std::array<uint64_t, 3> now = descriptor.last;
    std::ignore = ::read(descriptor.number, now.data(), sizeof now);
    const auto since = [&](size_t at) { return static_cast<double>(now[at] - descriptor.last[at]); };
    if (since(2) > 0) rows[descriptor.row].count += since(0) * since(1) / since(2);
    times[descriptor.row].first += since(1);
    times[descriptor.row].second += since(2);
    descriptor.last = now;
  }
  for (size_t at = 0; at < rows.size(); ++at) {
    const auto [enabled, running] = times[at];
    rows[at].running = enabled > 0 ? running / enabled : 1;
    if (rows[at].state == State::Counted && running == 0) rows[at].state = State::NotCounted;
  }
  return rows;
}

}  // namespace pmetric
