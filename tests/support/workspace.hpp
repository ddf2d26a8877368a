#pragma once

#include <gtest/gtest.h>

#include "tests/support/toy.hpp"

namespace pmetric::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a command line in this process.
Outcome runIn(const Path& folder, std::vector<std::string> arguments, bool colour = false);

/// A temporary folder to run commands in.
class Workspace {
 public:
  explicit Workspace(const Files& files = {});
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const Path& path() const { return path_; }
  void write(const Files& files) const;
  std::string read(const std::string& name) const;
  Outcome run(std::vector<std::string> arguments) const { return runIn(path_, std::move(arguments)); }
  /// "rule name" for each finding of a command.
  std::vector<std::string> found(std::vector<std::string> arguments) const;
  /// Runs a shell script here, with the built pmetric on its PATH. Both streams go to `out`.
  Outcome shell(const std::string& script) const;
  /// Runs a sed script on the XML of each tab of a workbook.
  void editWorkbook(const std::string& name, const std::string& script) const;

 private:
  Path path_;
};

/// What goes before a shell command to run it with the rights of an ordinary user.
std::string withoutRootsRights();
std::string readFile(const Path& path);
Path sourceFolder();
/// The folder of real trees and cases, which is not part of the project.
Path sharedData();
/// The `arch` folder of "6.12" or "7.0", unpacked into the build folder on first use.
Path realTree(const std::string& version);

}  // namespace pmetric::test

#define REQUIRE_SHARED_DATA()                                \
  if (!std::filesystem::exists(pmetric::test::sharedData())) \
  GTEST_SKIP() << "needs the real trees in " << pmetric::test::sharedData()
