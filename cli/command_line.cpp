#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/output/report_formats.hpp"

namespace pmetric {
namespace {

constexpr const char* pathHelp =
    "A kernel tree, an arch folder, an architecture, a CPU's folder or files in one";

class CommandLine {
 public:
  CommandLine() {
    app.set_version_flag("--version", "pmetric " PMETRIC_VERSION);
    app.require_subcommand(1);
    app.footer("Exit status: 0 nothing found, 1 an error or a warning, 2 the job could not be done.");

    CLI::App& check = addChecker("check", "Run lint and verify together", runCheck);
    addLintOptions(check);
    addVerifyOptions(check);
    addLintOptions(addChecker("lint", "Run the rules that need no solver", runLint));
    CLI::App& verify =
        addChecker("verify", "Prove what holds, and show counts that break what does not", runVerify);
    addRepeatable(verify, "--prove", options.claims, "Decide this claim, in place of the built-in properties",
                  "CLAIM");
    addVerifyOptions(verify);

    CLI::App& diff = add("diff", "Show what changed in meaning, metric by metric", runDiff);
    diff.add_option("OLD", options.before, "A path, a git revision, REV:PATH, or a CPU of the tree around")
        ->type_name("")
        ->required();
    diff.add_option("NEW", options.after, "The same; the work tree if OLD is a revision and this is left out")
        ->type_name("");
    addSelectionOptions(diff);
    addFormat(diff, {"text", "json", "markdown"});

    addConvert();
    addLive();

    CLI::App& show =
        addOnOnePath(app, "show", "List groups and metrics, or explain those that -M names", runShow);
    addRepeatable(show, "--set", options.settings, "Assume the value of a #literal", "NAME=VALUE");
    addFormat(show, {"text", "json", "dot"});

    CLI::App& plan = addOnOnePath(app, "plan", "Find the fewest counters that serve some metrics", runPlan);
    addRepeatable(plan, "--set", options.settings, "Give a #literal a value", "NAME=VALUE");
    plan.add_flag("--no-watchdog", options.noWatchdog, "The NMI watchdog is off, so its counter is free");
    plan.add_option("--counters", options.counters, "The number of general counters of a core")
        ->type_name("N")
        ->check(CLI::Range(1, 32).description(""));
    addFormat(plan, {"text", "json"});

    CLI::App& eval = add("eval", "Evaluate a formula as perf's run-time parser does", runEval);
    eval.add_option("EXPR", options.subject, "The formula; put -- before one that starts with '-'")
        ->required();
    addRepeatable(eval, "--set", options.settings, "Give a name or a #literal a value", "NAME=VALUE");
    eval.add_option("--cpuid", options.cpuid, "The CPU id that strcmp_cpuid_str compares with")
        ->type_name("ID");
    CLI::Option* tree =
        addRepeatable(eval, "--tree", options.paths, "Let the formula name this tree's metrics", "PATH");
    addRepeatable(eval, "--cpu", options.cpus, "The CPU of that tree", "FOLDER")->needs(tree);
    eval.add_flag("--explain", options.explain, "Also show the value of each inner metric and event")
        ->needs(tree);
    addPerf(eval, "The release of perf to follow (default: the newest)");
    addFormat(eval, {"text", "json"});

    CLI::App& rules = add("rules", "List the rules, or explain one", runRules);
    rules.add_option("NAME", options.subject, "The rule to explain");
    addFormat(rules, {"text", "json", "markdown"});
  }

  CLI::App app{"Checks the metric definitions of Linux perf.", "pmetric"};
  Options options;
  Command command = nullptr;

 private:
  CLI::App& add(const std::string& name, const std::string& description, Command action) {
    return add(app, name, description, action);
  }

  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& description, Command action) {
    return *parent.add_subcommand(name, description)->callback([this, action] { command = action; });
  }

  CLI::App& addOnOnePath(CLI::App& parent, const std::string& name, const std::string& description,
                         Command action) {
    CLI::App& to = add(parent, name, description, action);
    to.add_option_function<std::string>(
          "PATH", [this](const std::string& path) { options.paths = {path}; }, pathHelp)
        ->type_name("");
    addSelectionOptions(to);
    return to;
  }

  void addExprEvents(CLI::App& to) {
    to.add_option("--expr-events", options.exprEvents,
                  "Refer by name only to metrics with at least N event references")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber.description(""));
  }

  void addLive() {
    CLI::App& live = addOnOnePath(app, "live", "Judge formulas on real counts", runLive);
    live.footer("Put a command to count after '--'. Without one, built-in workloads are counted.");
    addRepeatable(live, "--set", options.settings, "Give a #literal or a source_count(EVENT) a value",
                  "NAME=VALUE");
    CLI::Option* recording = live.add_option("--recording", options.recording,
                                             "Judge the output of perf stat or --save; - is standard input")
                                 ->type_name("FILE");
    live.add_flag("--script", options.script,
                  "Print a shell script that makes a recording with a target's own perf")
        ->excludes(recording);
    live.add_option("--save", options.save, "Also write the counts as a recording")
        ->type_name("FILE")
        ->excludes(recording, "--script");
    live.add_flag("-a,--all-cpus", options.systemWide, "Count the whole system")->excludes(recording);
    const auto addCount = [&](const std::string& name, unsigned& value, const std::string& help,
                              const std::string& unit) {
      return live.add_option(name, value, help)
          ->type_name(unit)
          ->check(CLI::Range(1, 3600000).description(""))
          ->excludes(recording, "--script");
    };
    CLI::Option* interval =
        addCount("-I,--interval", options.interval, "Judge each interval of this length", "MS");
    addCount("-r,--repeat", options.repeats, "Run the workload N times, and judge the mean", "N")
        ->excludes(interval);
    addCount("--passes", options.passes, "Share the groups out over N runs of the workload", "N")
        ->excludes(interval);
    addReportOptions(live);
  }

  void addConvert() {
    CLI::App& convert =
        *app.add_subcommand("convert", "Rewrite formulas, or change their format")->require_subcommand(1);
    const auto addRewrite = [&](const std::string& name, const std::string& description,
                                Command action) -> CLI::App& {
      CLI::App& to = addOnOnePath(convert, name, description, action);
      CLI::Option* output = to.add_option("-o,--output", options.output,
                                          "Make this a converted copy of PATH (default: print a patch)")
                                ->type_name("OUT");
      to.add_flag("--in-place", options.inPlace, "Change the files themselves")->excludes(output);
      addFormat(to, {"text", "json"});
      return to;
    };
    addExprEvents(addRewrite("expand", "Write out inner metrics", runExpand));
    addExprEvents(
        addRewrite("collapse", "Refer to other metrics in place of repeating their formulas", runCollapse));
    addRewrite("percent", "Move the factor 100 between formula and ScaleUnit", runPercent)
        .add_option("--to", options.to, "Where the factor goes")
        ->type_name("")
        ->check(CLI::IsMember({"scale-unit", "formula"}))
        ->required();

    CLI::App& import =
        add(convert, "import", "Convert a vendor's sheet or JSON to perf's files, and lint them", runImport);
    import
        .add_option("INPUT", options.paths,
                    "A CSV, TSV or xlsx sheet, Intel's or Arm's JSON, or a perfmon checkout")
        ->type_name("")
        ->required();
    import.add_option("-o,--output", options.output, "The folder to make")->type_name("OUT")->required();
    import.add_option("--into", options.into, "Refer to this tree's standard Arm events")->type_name("TREE");
    addExprEvents(import);
    addInputOptions(import);
    addReportOptions(import);

    addOnOnePath(convert, "export", "Write one CPU's metrics as a sheet", runExport)
        .add_option("-o,--output", options.output, "A .csv, .tsv or .xlsx file (default: print CSV)")
        ->type_name("OUT");
  }

  /// An option that takes one value each time, so that it never swallows a path.
  static CLI::Option* addRepeatable(CLI::App& to, const std::string& name, std::vector<std::string>& values,
                                    const std::string& help, const std::string& valueName) {
    return to.add_option(name, values, help)->type_name(valueName)->allow_extra_args(false);
  }

  void addPerf(CLI::App& to, const std::string& help) {
    to.add_option("--perf", options.perf, help)->type_name("6.1|6.12|7.0");
  }

  void addFormat(CLI::App& to, const std::vector<std::string>& formats) {
    to.add_option("--format", options.format, "The form of the output")
        ->type_name("")
        ->check(CLI::IsMember(formats));
  }

  CLI::App& addChecker(const std::string& name, const std::string& description, Command action) {
    CLI::App& to = add(name, description, action);
    to.add_option("PATH", options.paths, pathHelp)->type_name("");
    addSelectionOptions(to);
    addReportOptions(to);
    CLI::Option* base =
        to.add_option("--base", options.base, "Report only what is new since this git revision")
            ->type_name("REV");
    CLI::Option* staged =
        to.add_flag("--staged", options.staged, "Judge git's index, against HEAD or --base");
    CLI::Option* hook = to.add_flag("--pre-commit", options.preCommit,
                                    "Choose between these as the pre-commit framework calls for")
                            ->excludes(base, staged);
    to.add_option("--baseline", options.baseline,
                  "Use this file in place of the nearest pmetric-baseline.toml")
        ->type_name("FILE");
    to.add_flag("--update-baseline", options.updateBaseline,
                "Record today's findings in the baseline, and prune those that are gone")
        ->excludes(base, staged, hook);
    return to;
  }

  void addReportOptions(CLI::App& to) {
    to.add_flag("--notes", options.notes, "Also show notes: style, consistency and guesses");
    addFormat(to, reportFormats());
    addRepeatable(to, "--report", options.reports, "Also write a report to a file", "FORMAT=FILE");
    to.add_option("--fail-on", options.failOn,
                  "The least that fails the run; 'unknown' adds whatever was not decided or not checked")
        ->type_name("")
        ->check(CLI::IsMember({"error", "warning", "unknown"}))
        ->capture_default_str();
  }

  void addLintOptions(CLI::App& to) {
    to.add_option("--like", options.like, "Warn where names, groups or units depart from this CPU's")
        ->type_name("CPU");
    CLI::Option* fix =
        to.add_flag("--fix", options.fix, "Make the fixes that cannot change an intended value")
            ->excludes("--base", "--staged", "--pre-commit");
    to.add_flag("--dry-run", options.dryRun, "Print the fixes as a patch, and change nothing")
        ->needs(fix)
        ->excludes("--update-baseline", "--report", "--format");
  }

  void addVerifyOptions(CLI::App& to) {
    addRepeatable(to, "--assume", options.assumptions, "Take this for a fact", "CLAIM");
    addRepeatable(to, "--set", options.settings, "Assume the value of a #literal or a name", "NAME=VALUE");
    to.add_flag("--results", options.results, "List every verdict with its conditions and facts, as -M does");
    to.add_option("--dump-smt", options.dumpSmt, "Save each query that goes to Z3 in this folder")
        ->type_name("DIR");
  }

  void addSelectionOptions(CLI::App& to) {
    addRepeatable(to, "--cpu", options.cpus, "Only this CPU: x86/skylake, or skylake", "FOLDER")
        ->delimiter(',');
    to.add_option("--cpuid", options.cpuid, "Only the CPU that the mapfile gives this id")->type_name("ID");
    addRepeatable(to, "-M,--metrics", options.metrics, "Only these metrics or groups", "A,B")->delimiter(',');
    addInputOptions(to);
  }

  void addInputOptions(CLI::App& to) {
    const std::string vendors = "Options for vendors' files";
    addRepeatable(to, "--model", options.models, "Only these of Intel's models, such as SPR", "A,B")
        ->delimiter(',')
        ->group(vendors);
    to.add_option("--sheet", options.sheet, "The tab of a workbook")->type_name("NAME")->group(vendors);
    addRepeatable(to, "--column", options.columns, "What a heading stands for, as in formula=Equation",
                  "KEY=HEADING")
        ->group(vendors);
    to.add_option("--encoding", options.encoding, "That of a CSV file that is not UTF-8")
        ->type_name("NAME")
        ->group(vendors);
    addPerf(to, "The release of perf to follow (default: the surrounding kernel's, else the newest)");
    to.add_option("--events", options.events, "The event list for files that lie in no tree")
        ->type_name("PATH");
    to.add_option("--config", options.config, "Use this file in place of the nearest pmetric.toml")
        ->type_name("FILE");
    to.add_option("-j,--jobs", options.jobs, "Threads to use (default: one a core)")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
  }
};

}  // namespace

tl::expected<Invocation, ExitStatus> readCommandLine(std::vector<std::string> arguments, Console& console) {
  CommandLine line;
  try {
    if (arguments.empty()) throw CLI::CallForHelp();
    // Nothing in the command that `live` counts is ours to read.
    if (const auto mark = std::ranges::find(arguments, "--");
        arguments[0] == "live" && mark != arguments.end()) {
      line.options.command.assign(mark + 1, arguments.end());
      arguments.erase(mark, arguments.end());
    }
    std::ranges::reverse(arguments);
    line.app.parse(std::vector(arguments));
  } catch (const CLI::ParseError& error) {
    const bool asked = line.app.exit(error, console.out, console.err) == 0 && !arguments.empty();
    if (line.app.got_subcommand("live") && error.get_name() == "ExtrasError")
      console.err << "A command to count goes after '--'.\n";
    return tl::unexpected(asked ? Clean : Refused);
  }
  return Invocation{line.app.get_subcommands()[0]->get_name(), line.command, std::move(line.options)};
}

}  // namespace pmetric
