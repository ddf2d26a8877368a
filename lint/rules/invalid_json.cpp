#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const JsonFile& file, const PerfVersion& /*perf*/, Reporter& report) {
  if (file.error) {
    report.add({&file.source, file.error->span}, "", file.error->message, file.error->advice);
  } else if (file.hasByteOrderMark) {
    const Location mark{&file.source, {0, 3}};
    report
        .add(mark, "", "the file starts with a byte-order mark, which perf's build rejects",
             "save it as UTF-8 without the mark")
        .fix = Edit{mark, ""};
  }
}

}  // namespace

extern const Rule invalidJson{
    .info =
        {
            .name = "invalid-json",
            .severity = Severity::Error,
            .summary = "A file cannot be read as JSON.",
            .explanation = "perf's build stops on it. That includes a byte-order mark and any encoding but "
                           "UTF-8. Names that the file may define are not reported as unknown elsewhere.",
            .cannotSee = "Faults after the first in one file.",
            .bad = R"([{"MetricName": "ipc" "MetricExpr": "instructions / cycles"}])",
            .good = R"([{"MetricName": "ipc", "MetricExpr": "instructions / cycles"}])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules
