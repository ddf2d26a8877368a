#include "convert/rewrite/rewrite.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/linked_files.hpp"
#include "cli/loading.hpp"
#include "cli/output/json.hpp"
#include "cli/output/patch.hpp"
#include "cli/output/text.hpp"
#include "cli/write_file.hpp"

namespace pmetric {
namespace {

namespace fs = std::filesystem;

/// Links are followed, so that writing to the copy never reaches the original.
void copyConverted(const Path& from, const Path& to, const std::map<Path, std::string>& converted) {
  if (fs::is_directory(from)) {
    fs::create_directories(to);
    for (const fs::directory_entry& item : fs::directory_iterator(from)) {
      if (item.path().filename() != ".git")
        copyConverted(item.path(), to / item.path().filename(), converted);
    }
  } else if (const auto text = converted.find(from); text != converted.end()) {
    writeFile(to, text->second);
    fs::permissions(to, fs::status(from).permissions());
  } else {
    fs::copy_file(from, to);
  }
}

void writeCopy(const Path& path, const Path& out, const Rewritten& result) {
  // Of a whole kernel, only perf's tables are copied.
  const Path arch = kernelArchFolder(DiskFiles(), path).value_or(path);
  const Path from = isWithin(arch, path) ? arch : path;
  if (isWithin(out, from))
    throw Refusal(fmt::format("{} lies inside what is converted; name another place", out.string()));
  const bool intoFolder = !fs::is_directory(path) && fs::is_directory(out);
  createWhole(intoFolder ? out / path.filename() : out, [&](const Path& partial) {
    copyConverted(from, from == path ? partial : partial / from.lexically_relative(path), result.files);
  });
}

ExitStatus runRewrite(const Options& options, Console& console, Rewriter rewriter) {
  const Path out = options.output.empty() ? Path() : console.resolve(options.output);
  const bool printsPatch = out.empty() && !options.inPlace;
  if (!out.empty()) requireVacant(out);
  const Loaded& loaded = loadWithConfig(options, console);
  if (std::ranges::all_of(loaded.tree.cpus, [](const Cpu& cpu) { return cpu.files.empty(); }))
    throw Refusal("nothing to convert: found no CPU");
  if (loaded.tree.provenance)
    throw Refusal("only perf's own files can be rewritten; use 'pmetric convert import' first");
  const DiskFiles disk;
  const Rewritten result =
      rewrite(loaded.tree, disk,
              {std::move(rewriter), loaded.options, Selection(options.metrics), options.exprEvents});
  if (out.empty()) requireLinksAgree(loaded.tree, result.files);
  if (!out.empty()) writeCopy(loaded.options.paths.front(), out, result);
  if (options.inPlace) writeFiles(result.files);
  const std::string patch = printsPatch ? patchFor(result.files, console.workingDirectory) : "";
  if (options.format == "json") {
    JsonWriter json(console.out);
    json.count("rewritten", result.metrics);
    if (printsPatch) json.member("patch", patch);
    writeFindings(json, result.findings);
  } else {
    console.out << patch;
    std::ostream& report = printsPatch ? console.err : console.out;
    writeFindings(report, result.findings, Palette(console.colour));
    report << fmt::format("Rewrote {} in {}, each proved to show the same value; {} left as they were.\n",
                          counted(result.metrics, "metric"), counted(result.files.size(), "file"),
                          result.findings.size());
  }
  return result.findings.empty() ? Clean : Findings;
}

}  // namespace

ExitStatus runExpand(const Options& options, Console& console) {
  return runRewrite(options, console, expand);
}

ExitStatus runCollapse(const Options& options, Console& console) {
  return runRewrite(options, console, collapse);
}

ExitStatus runPercent(const Options& options, Console& console) {
  return runRewrite(options, console, [&](const RewriteRequest& request) {
    return movePercent(request, options.to == "scale-unit");
  });
}

}  // namespace pmetric
