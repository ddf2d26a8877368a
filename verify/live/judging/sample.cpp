#include "verify/live/judging/sample.hpp"

#include <algorithm>
#include <utility>

namespace pmetric {
namespace {

constexpr size_t mostTries = 4096;
/// The kernel moves on to the next group about this often, in seconds.
constexpr double timeSlice = 0.004;
/// Counts from different passes saw different runs, much as if each had run for this share of the time.
constexpr double shareOfPass = 0.25;

double countOf(const CountRow& row, double factor) {
  return row.state == CountRow::State::Counted      ? row.count * factor
         : row.state == CountRow::State::NotCounted ? 0
                                                    : NAN;
}

}  // namespace

double noiseOf(double running, double seconds) {
  // Counters start one after another, which tells in a run of a few milliseconds.
  const double skew = std::isnan(seconds) ? 0 : std::min(0.5, 5e-5 / seconds);
  if (running >= 1) return skew;
  const double slices = running * (std::isnan(seconds) ? 1 : seconds) / timeSlice;
  return skew + (1 - running) * (0.1 + 1 / std::sqrt(std::max(slices, 0.01)));
}

Sample::Sample(const Wiring& wiring, const RowIndex& index, const Block& block)
    : wiring_(wiring), index_(index), block_(block) {
  double running = 1;
  uint32_t group = noIndex;
  uint32_t pass = noIndex;
  counts.reserve(wiring.sources.size());
  for (const Wiring::Source& source : wiring.sources) {
    double& count = counts.emplace_back(source.rows.empty() ? block.seconds : 0);
    for (const uint32_t at : source.rows) {
      const CountRow& row = block.rows[at];
      count += countOf(row, index.factorOf(at));
      if (row.state != CountRow::State::Counted &&
          (lacking == nullptr || row.state == CountRow::State::NotSupported))
        lacking = &row;
      if (row.count > 0) rounding_ += row.rounding / row.count;
      running = std::min(running, row.running);
      if (std::exchange(pass, row.pass) != row.pass && group != noIndex)
        running = std::min(running, shareOfPass);
      group = group == noIndex || group == row.group ? row.group : 0;
    }
    if (!std::isnan(source.fixed)) count = source.fixed;
  }
  value = wiring.calculation->value(counts);
  // The events of one of our groups ran at the very same times, however short those were.
  noise = group == 0 ? noiseOf(running, block.seconds) : 0;
}

bool Sample::reproduce(const CountRow& printed, double scale) {
  const auto agrees = [&](double own, double margin) {
    own *= scale;
    if (std::isnan(own) || std::isnan(printed.printed)) return std::isnan(own) && std::isnan(printed.printed);
    return std::abs(own - printed.printed) <=
           printed.printedRounding * 1.001 + std::abs(own) * (2 * rounding_ + margin);
  };
  if (agrees(value, 1e-9)) return true;
  std::vector<std::vector<double>> choices;
  double margin = 1e-9;
  for (size_t at = 0; at < counts.size(); ++at) {
    const Wiring::Source& source = wiring_.sources[at];
    std::vector<double>& own = choices.emplace_back(1, counts[at]);
    for (const uint32_t row : source.others) {
      if (std::isnan(source.fixed)) own.push_back(countOf(block_.rows[row], index_.factorOf(row)));
    }
    if (!source.rows.empty() && !block_.rows[source.rows[0]].event.starts_with("duration_time")) continue;
    // perf 6.12 takes the elapsed time, or the interval that was asked for, in place of this row.
    own.push_back(block_.seconds);
    margin = 0.02 + (std::isnan(block_.time) ? 2e-4 : 2e-3) / counts[at];
  }
  std::vector<double> tried(counts.size());
  for (const double allowed : {1e-9, margin}) {
    size_t rest = 0;
    for (size_t attempt = 0; attempt < mostTries && rest == 0; ++attempt) {
      rest = attempt;
      for (size_t at = 0; at < choices.size(); rest /= choices[at++].size())
        tried[at] = choices[at][rest % choices[at].size()];
      if (!agrees(wiring_.calculation->value(tried), allowed)) continue;
      counts = tried;
      value = wiring_.calculation->value(counts);
      return true;
    }
  }
  return false;
}

}  // namespace pmetric
