#include <gmock/gmock.h>

#include "tests/support/repository.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

/// The fenced blocks of a page that are in one language.
std::vector<std::string> blocksOf(const Path& page, const std::string& language) {
  const std::string text = readFile(page);
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at + 1))
    blocks.push_back(text.substr(at + fence.size(), text.find("```", at + 3) - at - fence.size()));
  return blocks;
}

/// In a `console` block, each line after a command is one that the command prints.
void runSession(const Workspace& work, const std::string& block) {
  Outcome last;
  for (const std::string_view line : split(block, '\n')) {
    if (line.starts_with("$ ")) {
      last = work.shell(std::string(line.substr(line.starts_with("$ ./") ? 4 : 2)));
      EXPECT_LE(last.status, 1) << line << '\n' << last.out;
    } else if (trim(line) != "...") {
      EXPECT_THAT(last.out, HasSubstr(std::string(line)));
    }
  }
}

TEST(Docs, CommandsPrintWhatThePagesShow) {
  std::vector<Path> pages{sourceFolder() / "README.md"};
  for (const auto& item : std::filesystem::directory_iterator(sourceFolder() / "docs")) {
    if (item.path().extension() == ".md") pages.push_back(item.path());
  }
  for (const Path& page : pages) {
    SCOPED_TRACE(page);
    const Workspace work;
    std::filesystem::copy(sourceFolder() / "docs", work.path() / "docs",
                          std::filesystem::copy_options::recursive);
    for (const std::string& block : blocksOf(page, "console")) runSession(work, block);
    for (const std::string& block : blocksOf(page, "toml")) {
      work.write({{"shown.toml", block}});
      const Outcome outcome = work.run({"lint", "docs/example", "--config", "shown.toml"});
      EXPECT_LE(outcome.status, 1) << outcome.err;
    }
  }
}

TEST(Docs, TheHookAndTheCiJobsStopANewFault) {
  Files files;
  for (const auto& [name, text] : toy({metric("old", "a / gone")}))
    files["tools/perf/pmu-events/arch/" + name] = text;
  const GitWorkspace work(files);
  work.git("tag base");
  work.write({{"tools/perf/pmu-events/arch/x86/toy/more.json", array({metric("fresh", "a / typo")})},
              {".git/hooks/pre-commit", blocksOf(sourceFolder() / "docs/pre-commit.md", "sh").at(0)}});
  const Outcome commit =
      work.shell(gitIdentity + "chmod +x .git/hooks/pre-commit; git add -A; git commit -m faulty");
  EXPECT_NE(commit.status, 0);
  EXPECT_THAT(commit.out, HasSubstr("1 error."));
  work.git("commit -qnm faulty");
  size_t checks = 0;
  for (const std::string& job : blocksOf(sourceFolder() / "docs/ci.md", "yaml")) {
    for (const std::string_view line : split(job, '\n')) {
      const size_t at = std::min(line.find("pmetric check"), line.find("pmetric diff"));
      if (at == std::string_view::npos) continue;
      const Outcome step = work.shell(fmt::format(
          "BASE=base CI_MERGE_REQUEST_DIFF_BASE_SHA=base GITHUB_STEP_SUMMARY=summary; {}", line.substr(at)));
      EXPECT_EQ(step.status, contains(line, "pmetric check") ? 1 : 0) << line << '\n' << step.out;
      ++checks;
    }
  }
  EXPECT_EQ(checks, 3);
}

}  // namespace
}  // namespace pmetric::test
