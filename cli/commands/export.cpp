#include "convert/sheet/export.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/output/text.hpp"
#include "cli/write_file.hpp"

namespace pmetric {

ExitStatus runExport(const Options& options, Console& console) {
  const Path out = console.resolve(options.output);
  const std::string extension = options.output.empty() ? ".csv" : lower(out.extension().string());
  if (!listed(".csv .tsv .xlsx", extension))
    throw Refusal("the name of the output must end in .csv, .tsv or .xlsx");
  const Cpu& cpu = loadWithConfig(options, console).onlyCpu();
  for (const JsonFile* file : cpu.files) {
    // Its metrics would be missing from the sheet.
    if (file->error)
      throw Refusal(fmt::format("{}: {}", placeOf({&file->source, file->error->span}), file->error->message));
  }
  const TextTable table = metricTable(cpu, Selection(options.metrics));
  if (table.size() == 1) throw Refusal("nothing to export: found no metric");
  const std::string bytes =
      extension == ".xlsx" ? writeXlsx(table) : writeCsv(table, extension == ".tsv" ? '\t' : ',');
  if (options.output.empty()) {
    console.out << bytes;
    return Clean;
  }
  createWhole(out, [&](const Path& partial) { writeFile(partial, bytes); });
  console.out << printable(
                     fmt::format("Exported {} to {}.", counted(table.size() - 1, "metric"), options.output))
              << '\n';
  return Clean;
}

}  // namespace pmetric
