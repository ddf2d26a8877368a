#include <fmt/format.h>

#include "cli/analysis.hpp"
#include "cli/commands.hpp"
#include "cli/gate/known_findings.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/vendor_input.hpp"
#include "cli/write_file.hpp"
#include "convert/rewrite/rewrite.hpp"

namespace pmetric {
namespace {

/// Afterwards, exactly the inner metrics with that many event references are named.
std::vector<Finding> renameInner(const std::shared_ptr<VendorInput>& input, size_t namedFrom,
                                 Console& console) {
  std::vector<Finding> findings;
  for (const Rewriter& rewriter : {Rewriter(expand), Rewriter(collapse)}) {
    const Tree& tree = console.keep(loadImported(input));
    Rewritten result = rewrite(tree, input->files, {rewriter, input->load, {}, namedFrom});
    for (auto& [path, text] : result.files) input->files.memory.contents[path] = std::move(text);
    input->files.relocate(tree, result.findings);
    findings = std::move(result.findings);
  }
  return findings;
}

/// What has no place in the vendor's files is shown in those that are written.
void placeInOutput(std::vector<Finding>& findings, const Path& root, const Path& output, Console& console) {
  std::map<const SourceFile*, const SourceFile*> written;
  for (Finding& finding : findings) {
    const SourceFile& file = *finding.where.file;
    if (!isWithin(file.path(), root)) continue;
    if (!written.contains(&file)) {
      const Path path = output / Path(file.path()).lexically_relative(root);
      written[&file] = console.keep(std::make_unique<SourceFile>(path, std::string(file.text()))).get();
    }
    finding.where.file = written[&file];
  }
}

/// "Not converted: 12 rows, as ...", for each reason that is not shown as a finding.
std::vector<std::string> summaryOf(const std::vector<Finding>& skipped) {
  std::map<std::string_view, size_t> reasons;
  for (const Finding& finding : skipped)
    ++reasons[std::string_view(finding.message).substr(finding.message.find(','))];
  std::vector<std::string> lines;
  lines.reserve(reasons.size());
  for (const auto& [reason, count] : reasons)
    lines.push_back(fmt::format("Not converted: {}{}.", count, reason));
  return lines;
}

}  // namespace

ExitStatus runImport(const Options& options, Console& console) {
  const Path out = console.resolve(options.output);
  requireVacant(out);
  const ReportWriter writer(options, console);
  Job job{.lints = true, .options = options, .load = loadOptions(options, console), .console = &console};
  job.config = configFor(options, job.load.paths, console);
  if (job.config.kernel) job.load.kernel = &*job.config.kernel;
  const Path root = ImportedFiles::home / out.filename();
  const auto input = VendorInput::import(job.load, options, root);
  const std::vector<Finding> unrenamed =
      options.exprEvents ? renameInner(input, *options.exprEvents, console) : std::vector<Finding>();
  Tree& tree = console.keep(loadImported(input));
  Report& report = console.keep(analyse(tree, job));
  const std::vector<Finding> skipped = input->files.skipped();
  if (report.metrics + report.events == 0 && report.findings.empty())
    throw Refusal("nothing to convert: found no metric and no event");
  report.findings.insert(report.findings.end(), unrenamed.begin(), unrenamed.end());
  placeInOutput(report.findings, root, options.output, console);
  applyPolicy(report, tree, job);
  createWhole(out, [&](const Path& partial) {
    for (const auto& [path, text] : input->files.memory.contents) {
      const Path file = partial / Path(path).lexically_relative(root);
      std::filesystem::create_directories(file.parent_path());
      writeFile(file, text);
    }
  });
  report.remarks = summaryOf(skipped);
  report.remarks.insert(report.remarks.begin(),
                        fmt::format("Converted {} and {} into {}.", counted(report.metrics, "metric"),
                                    counted(report.events, "event"), options.output));
  writer.write(report);
  return report.fails(options.failOn) ? Findings : Clean;
}

}  // namespace pmetric
