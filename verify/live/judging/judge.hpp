#pragma once

#include "verify/live/judging/rules.hpp"
#include "verify/live/judging/sample.hpp"

namespace pmetric {

/// Later ones outweigh earlier ones.
enum class Judgement : uint8_t { NotMeasured, Passed, Inconclusive, Failed };

constexpr std::string_view nameOf(Judgement outcome) {
  return std::array{"not measured", "passed", "inconclusive", "failed"}[static_cast<size_t>(outcome)];
}

/// A statement about counts, which is in the CPU's graph.
struct CountRelation {
  enum class Kind : uint8_t { Claim, Fact, Condition };

  Kind kind = Kind::Claim;
  NodeId root = noNode;
  std::string text;
  Location where;
  /// It is only tested on counts for which these hold.
  std::vector<NodeId> assumptions;
};

struct JudgeOptions {
  Selection selection;
  MachineFacts machine;
  bool builtInWorkload = false;
  std::vector<CountRelation> claims;
  /// What the proofs about some metrics rest on. It is asked about each metric once.
  std::function<std::multimap<const Metric*, CountRelation>(const std::vector<const Metric*>&)> relationsOf;
};

/// One value of a metric, after ScaleUnit.
struct LiveValue {
  const Wiring& wiring;
  double time;
  double value;
  /// Whether it is only what perf printed, as the counts are not there.
  bool isPrinted;
};

/// All that is known about one metric, in memory that does not grow with the number of its values.
struct Tally {
  const Metric* metric = nullptr;
  std::string name;
  Judgement outcome = Judgement::NotMeasured;
  /// Why it was not measured, or is inconclusive.
  std::string reason;
  size_t values = 0;
  double sum = 0;
  double least = INFINITY;
  double most = -INFINITY;
};

class Judge {
 public:
  Judge(const Cpu& cpu, JudgeOptions options) : cpu_(cpu), options_(std::move(options)) {}

  void judge(const Block& block, const std::function<void(const LiveValue&)>& emit);

  /// In order of appearance.
  std::deque<Tally> tallies;
  std::vector<Finding> findings() const;
  /// Metrics that the recording prints and the CPU lacks.
  std::set<std::string> unknownNames;
  /// The claims for which no block had counts that met their assumptions.
  std::vector<std::string> untestedClaims() const;

 private:
  struct Check {
    CountRelation relation;
    Wiring wiring;
    std::vector<Wiring> assumptions;
  };
  struct Subject {
    Wiring wiring;
    Tally* tally = nullptr;
    std::optional<double> whole;
    bool isEstimate = false;
    std::vector<Check> checks;
    /// By input: the least that it must count.
    std::vector<double> floors;
    /// In the block at hand, as a share of the whole; NaN if it has none.
    double share = NAN;
    double noise = 0;
  };
  struct Sum {
    std::vector<size_t> members;
    size_t parent = SIZE_MAX;
  };

  void rewire(const Block& block);
  void addSubject(Wiring wiring);
  void addSums();
  void judgeSubject(Subject& subject, const Block& block, const std::function<void(const LiveValue&)>& emit);
  void judgeLack(const Subject& subject, const CountRow& row, const Block& block);
  void judgeValue(Subject& subject, double value, const Sample* sample, const Block& block);
  void judgeSum(const Sum& sum, const Block& block);
  /// How a relation fares: passed, inconclusive, failed or not measured. Describes a breach.
  Judgement test(const Check& check, const Block& block, std::string& evidence) const;
  std::string evidenceOf(const Wiring& wiring, const Sample* sample, const Block& block) const;
  /// Keeps the first finding of a rule on a subject, or the first that fails. `describe` fills it in.
  void report(LiveRule rule, Judgement outcome, Tally* tally, std::string_view subject,
              const std::function<void(Finding&)>& describe);

  const Cpu& cpu_;
  JudgeOptions options_;
  /// The scope, event and metric of each row of the block that the wiring is for.
  std::vector<std::array<std::string, 3>> shape_;
  bool shapeHasTime_ = false;
  std::optional<RowIndex> index_;
  std::vector<Subject> subjects_;
  std::vector<Check> claims_;
  std::vector<Sum> sums_;
  std::map<std::pair<const Metric*, std::string>, Tally*> talliesByName_;
  std::multimap<const Metric*, CountRelation> relations_;
  std::set<const Metric*> asked_;
  std::set<std::string> testedClaims_;
  std::map<std::tuple<LiveRule, const Tally*, std::string>, std::pair<Finding, size_t>> findings_;
};

}  // namespace pmetric
