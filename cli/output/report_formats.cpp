#include "cli/output/report_formats.hpp"

#include <fmt/format.h>

#include <sstream>

#include "cli/write_file.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

std::vector<Located> locate(const Report& report, const Path& workingDirectory) {
  Path top = workingDirectory;
  while (top.has_relative_path() && !std::filesystem::exists(top / ".git")) top = top.parent_path();
  if (!top.has_relative_path()) top = workingDirectory;
  std::vector<Located> located;
  std::map<std::string, size_t> repeats;
  for (const Finding& finding : report.findings) {
    const SourceFile& file = *finding.where.file;
    std::string text = finding.message;
    if (!finding.cpu.empty())
      text += fmt::format(" ({}{}on {})", clip(finding.name), finding.name.empty() ? "" : ", ", finding.cpu);
    for (const std::string* more : {&finding.evidence, &finding.advice})
      text += more->empty() ? "" : "; " + *more;
    const std::string key =
        fmt::format("{}\n{}\n{}\n{}", finding.rule, finding.cpu, finding.pmu, finding.name);
    located.push_back({&finding, displayPath(workingDirectory / file.path(), top), finding.where.position(),
                       file.position(finding.where.span.end), printable(text),
                       fmt::format("{:016x}{:04x}", stableHash(key), repeats[key]++)});
  }
  return located;
}

}  // namespace

std::vector<std::string> reportFormats() {
  return {"text", "json", "sarif", "github", "gitlab", "junit"};
}

ReportWriter::ReportWriter(const Options& options, Console& console)
    : outputs_{{options.format, Path()}}, console_(console) {
  const std::vector<std::string> formats = reportFormats();
  for (const std::string& request : options.reports) {
    const size_t equals = request.find('=');
    if (equals == std::string::npos || equals + 1 == request.size() ||
        std::ranges::find(formats, request.substr(0, equals)) == formats.end()) {
      throw Refusal(
          fmt::format("--report {}: write FORMAT=FILE, with one of {}", request, fmt::join(formats, ", ")));
    }
    outputs_.emplace_back(request.substr(0, equals), console.workingDirectory / request.substr(equals + 1));
  }
}

void ReportWriter::write(const Report& report) const {
  for (const auto& [format, path] : outputs_) {
    std::ostringstream text;
    write(path.empty() ? console_.out : text, format, report, path.empty() && console_.colour);
    console_.out.flush();
    if (!path.empty()) writeFile(path, text.view());
  }
}

std::vector<Path> ReportWriter::take(std::string_view format) {
  std::vector<Path> paths;
  for (const auto& [own, path] : outputs_) {
    if (own == format) paths.push_back(path);
  }
  std::erase_if(outputs_, [&](const auto& output) { return output.first == format; });
  return paths;
}

void ReportWriter::write(std::ostream& out, std::string_view format, const Report& report,
                         bool colour) const {
  if (format == "text" && report.writePreface) report.writePreface(out, colour);
  if (format == "text") return writeTextReport(out, report, Palette(colour));
  if (format == "json") return writeJsonReport(out, report);
  std::vector<Located> findings = locate(report, console_.workingDirectory);
  if (format == "sarif") return writeSarif(out, report, findings);
  if (format == "gitlab") return writeGitlab(out, findings);
  if (format == "junit") return writeJunit(out, report, findings);
  writeGithub(out, report, std::move(findings));
}

}  // namespace pmetric
