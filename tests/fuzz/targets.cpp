#include "tests/fuzz/targets.hpp"

#include <sstream>

#include "arch/reporter.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/vendor_input.hpp"
#include "grammar/print.hpp"
#include "lint/lint.hpp"
#include "tests/support/toy.hpp"
#include "verify/live/judging/judge.hpp"
#include "verify/live/recording/recording.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric::test {
namespace {

/// Printing follows each finding's place back into its file.
void render(std::vector<Finding> findings) {
  std::ostringstream text;
  const Report report{.findings = std::move(findings)};
  writeTextReport(text, report, Palette(false));
  writeJsonReport(text, report);
}

void lintAll(const Tree& tree) {
  std::vector<Finding> findings = lint(tree, {}).findings;
  if (tree.provenance) tree.provenance->restore(tree, findings);
  render(std::move(findings));
}

void formula(const std::string& text) {
  const Syntax syntax = parse(text, Dialect::RunTime, newestPerf());
  if (!syntax.error) {
    const std::string printed = print(syntax, syntax.root());
    const Syntax again = parse(printed, Dialect::Claim, newestPerf());
    if (!again.error && print(again, again.root()) != printed)
      throw std::logic_error("printing does not settle: " + printed);
  }
  Tree tree = load(
      toy({metric("m", text, {{"ScaleUnit", "100%"}, {"MetricThreshold", text}}), metric("inner", "a / b")}),
      text.size() % 3 == 0   ? "6.1"
      : text.size() % 3 == 1 ? "6.12"
                             : "7.0");
  lintAll(tree);
  // Proofs take far longer than the rest, so only some inputs get them.
  if (text.size() % 4 == 0) render(verify(tree, {}).findings);
}

void recording(const std::string& text) {
  static const Tree tree = load(toy({metric("ratio", "a / b", {{"ScaleUnit", "100%"}}),
                                     metric("rate", "cpu@c\\,cmask\\=1@ / duration_time"),
                                     metric("each", "d / source_count(d) if has_event(d) else #slots"),
                                     metric("chip", "hv_24x7@e\\,chip\\=?@")}));
  std::istringstream in(text);
  RecordingReader reader(in, "recording");
  Judge judge(tree.cpus[0], {.machine = {reader.header.literals, reader.header.cpuid}});
  reader.read([&](const Block& block) { judge.judge(block, [](const LiveValue&) {}); });
  render(judge.findings());
}

void sheet(const std::string& bytes) {
  const std::string path = bytes.starts_with("PK") ? "/sheet.xlsx" : "/sheet.csv";
  MemoryFiles files;
  files.contents[path] = bytes;
  lintAll(loadAnyFormat(files, {.paths = {path}}, {}));
}

void mapfile(const std::string& text) {
  for (Files files : {toy({metric("m", "a / b")}), armToy({metric("m", "cycles")})}) {
    for (auto& [name, content] : files) content = name.ends_with("mapfile.csv") ? text : content;
    const Tree tree = load(files);
    lintAll(tree);
    for (const char* id : {"GenuineIntel-6-8F-8", "0x00000000410fd490"})
      tree.architectures[0].mapfile->rowFor(id);
  }
}

template <void (*Read)(const std::string&)>
bool unlessRefused(const std::string& bytes) {
  try {
    Read(bytes);
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets() {
  static const std::map<std::string, FuzzTarget> targets{{"formula", unlessRefused<formula>},
                                                         {"recording", unlessRefused<recording>},
                                                         {"sheet", unlessRefused<sheet>},
                                                         {"mapfile", unlessRefused<mapfile>}};
  return targets;
}

}  // namespace pmetric::test
