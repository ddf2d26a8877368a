#include "verify/live/counting/session.hpp"

#include <algorithm>
#include <chrono>

#include "verify/live/counting/workload.hpp"

namespace pmetric {
namespace {

/// The built-in workloads last about fifty time slices, and each group should get a good part of them.
constexpr size_t groupsInPass = 4;
constexpr double aLongTime = 1e6;

/// The groups of each pass. Those that take no counter are in all, so that any metric finds them in its own.
std::vector<std::vector<size_t>> shareOut(const CountingTarget& target, const Plan& plan,
                                          const CountingOptions& options) {
  std::vector<std::vector<size_t>> passes(1);
  std::vector<size_t> inAll;
  std::map<std::string_view, size_t> dealt;
  const bool isAutomatic = options.passes == 0 && options.command.empty() && options.interval == 0;
  for (size_t group = 0; group < plan.groups.size(); ++group) {
    const Plan::Event& last = plan.events[plan.groups[group].events.back()];
    if (last.counter.origin == Counter::Origin::Tool) continue;
    const bool competes = (last.demand.counters != 0 || needsSlotsLeader(last.counter)) &&
                          encode(target.cpu, last.counter, target.machine);
    if (!competes) {
      inAll.push_back(group);
      continue;
    }
    const size_t turn = dealt[last.counter.pmu]++;
    const size_t pass = isAutomatic ? turn / groupsInPass : turn % std::max(options.passes, 1U);
    passes.resize(std::max(passes.size(), pass + 1));
    passes[pass].push_back(group);
  }
  for (std::vector<size_t>& pass : passes) pass.insert(pass.end(), inAll.begin(), inAll.end());
  return passes;
}

CountRow timeRow(const char* name, double seconds) {
  return {.event = name, .count = seconds * 1e9, .unit = "ns", .group = 1U << 30U};
}

double secondsOf(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

/// One run of the workload. Each block ends with three times.
void runOnce(const CountingTarget& target, const Plan& plan, const std::vector<size_t>& groups,
             const CountingOptions& options, RunOutcome& result, const BlockSink& sink) {
  using Clock = std::chrono::steady_clock;
  Workload workload(options.command, options.outputToError);
  OpenCounters counters(target, plan, groups, workload.pid(), !options.command.empty());
  counters.start();
  const Clock::time_point start = Clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  workload.release();
  double last = 0;
  for (bool ended = false; !ended;) {
    ended = workload.wait(options.interval > 0 ? options.interval - std::fmod(elapsed(), options.interval)
                                               : aLongTime);
    if (!ended && options.interval == 0) continue;
    const double now = elapsed();
    Block block{counters.read(), options.interval > 0 ? now : NAN, now - std::exchange(last, now)};
    block.rows.insert(block.rows.end(), {timeRow("user_time", secondsOf(workload.usage.ru_utime)),
                                         timeRow("system_time", secondsOf(workload.usage.ru_stime)),
                                         timeRow("duration_time", block.seconds)});
    // The kernel only gives a child's times when it ends.
    for (CountRow& row : std::span(block.rows).last(3).first(options.interval > 0 ? 2 : 0))
      row.state = CountRow::State::Withheld;
    sink(block);
  }
  if (result.failure.empty()) result.failure = workload.failure();
  result.interrupted = workload.interrupted;
  result.userOnly = result.userOnly || counters.userOnly;
  result.usesListedLatency = result.usesListedLatency || counters.usesListedLatency;
}

}  // namespace

RunOutcome count(const CountingTarget& target, const Plan& plan, const CountingOptions& options,
                 const BlockSink& sink) {
  RunOutcome result;
  const auto passes = shareOut(target, plan, options);
  if (options.interval > 0) {
    runOnce(target, plan, passes[0], options, result, sink);
    return result;
  }
  // By pass, group and event: the sums of each row over its runs, and their number.
  using RowKey = std::tuple<uint32_t, uint32_t, std::string>;
  std::map<RowKey, std::pair<CountRow, double>> sums;
  std::vector<RowKey> order;
  const size_t runs = passes.size() * options.repeats;
  for (size_t run = 0; run < runs && !result.interrupted; ++run) {
    if (runs > 1 && options.progress) options.progress(run + 1, runs);
    const auto pass = static_cast<uint32_t>(run % passes.size());
    runOnce(target, plan, passes[pass], options, result, [&](const Block& block) {
      for (const CountRow& row : block.rows) {
        const auto [entry, isNew] = sums.try_emplace({pass, row.group, row.event}, row, 1);
        if (isNew) order.push_back(entry->first);
        if (isNew || row.state != CountRow::State::Counted) continue;
        auto& [sum, times] = entry->second;
        std::tie(sum.count, sum.running, times) =
            std::tuple(sum.count + row.count, sum.running + row.running, times + 1);
      }
    });
  }
  Block mean;
  for (const auto& key : order) {
    const auto& [sum, times] = sums.at(key);
    CountRow& row = mean.rows.emplace_back(sum);
    row.count = std::round(100 * row.count / times) / 100;
    row.running /= times;
    row.pass = std::get<0>(key);
    if (row.event == "duration_time") mean.seconds = row.count * 1e-9;
  }
  sink(mean);
  return result;
}

}  // namespace pmetric
