#include "arch/keys.hpp"

#include <tsl/robin_map.h>

#include <array>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

using enum ValueForm;

constexpr auto table = std::to_array<KeyInfo>({
    {"EventName"},
    {"EventCode", Code},
    {"ExtSel", Code},
    {"ConfigCode", Code, "config"},
    {"EventidCode", Code, "eventid", 612},
    {"LegacyConfigCode", Code, "legacy-hardware-config", 700},
    {"LegacyCacheCode", Code, "legacy-cache-config", 700},
    {"UMask", Term, "umask"},
    {"MSRIndex", Code},
    {"MSRValue"},
    {"Filter"},
    {"Unit"},
    {"Compat"},
    {"ArchStdEvent"},
    {"ScaleUnit"},
    {"Deprecated", Flag},
    {"Errata", Description},
    {"BriefDescription", Description},
    {"PublicDescription", Description},
    {"MetricName"},
    {"MetricExpr"},
    {"MetricGroup"},
    {"MetricThreshold", Text, "", 612},
    {"MetricConstraint"},
    {"MetricgroupNoGroup", Text, "", 612},
    {"DefaultMetricgroupName", Text, "", 612},
    {"AggregationMode"},
    {"Counter", Unread},
    {"CountersNumFixed", Unread},
    {"CountersNumGeneric", Unread},

    {"CounterMask", Term, "cmask"},
    {"Invert", Term, "inv"},
    {"EdgeDetect", Term, "edge"},
    {"AnyThread", Term, "any"},
    {"PortMask", Term, "ch_mask"},
    {"FCMask", Term, "fc_mask"},
    {"SampleAfterValue", Term, "period"},
    {"NodeType", Term, "type", 612},
    {"RdWrMask", Term, "rdwrmask", 612},
    {"EnAllCores", Term, "enallcores", 612},
    {"EnAllSlices", Term, "enallslices", 612},
    {"SliceId", Term, "sliceid", 612},
    {"ThreadMask", Term, "threadmask", 612},
    {"PerPkg", Flag},
    {"DefaultShowEvents", Flag, "", 700},
    {"PEBS", Unread},
    {"Data_LA", Unread},
    {"Experimental", Unread},
    {"RetirementLatencyMean", Unread},
    {"RetirementLatencyMin", Unread},
    {"RetirementLatencyMax", Unread},

    // Intel's own keys, which the trees of 6.1 and earlier kept.
    {"CounterHTOff", Unread},
    {"CounterType", Unread},
    {"CollectPEBSRecord", Unread},
    {"PEBScounters", Unread},
    {"PDIR_COUNTER", Unread},
    {"Offcore", Unread},
    {"TakenAlone", Unread},
    {"Speculative", Unread},
    {"UMaskExt", Unread},
    {"L1_Hit_Indication", Unread},
    {"PRECISE_STORE", Unread},
    {"ELLC", Unread},
});

static_assert(table.size() < 64, "Entry::keyBits has one bit for each key, and the last for Key::Unknown");
static_assert(table[static_cast<size_t>(Key::CountersNumGeneric)].name == "CountersNumGeneric");

}  // namespace

std::span<const KeyInfo> knownKeys() {
  return table;
}

Key keyNamed(std::string_view name) {
  static const auto keys = [] {
    tsl::robin_map<std::string_view, Key, CaselessHash> map(4 * table.size());
    for (size_t at = 0; at < table.size(); ++at) map.emplace(table[at].name, static_cast<Key>(at));
    return map;
  }();
  const auto found = keys.find(name);
  return found == keys.end() ? Key::Unknown : found->second;
}

}  // namespace pmetric
