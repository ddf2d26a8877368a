#include "tests/support/workspace.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/run.hpp"

namespace pmetric::test {

namespace fs = std::filesystem;

Outcome runIn(const Path& folder, std::vector<std::string> arguments, bool colour) {
  std::ostringstream out;
  std::ostringstream err;
  Console console{.out = out, .err = err, .workingDirectory = folder, .colour = colour};
  const int status = run(std::move(arguments), console);
  return {status, out.str(), err.str()};
}

Workspace::Workspace(const Files& files) {
  std::string name = (fs::temp_directory_path() / "pmetric-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = fs::canonical(name) / "work";
  fs::create_directory(path_);
  write(files);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(path_.parent_path(), ignored);
}

void Workspace::write(const Files& files) const {
  for (const auto& [name, text] : files) {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
  }
}

std::string Workspace::read(const std::string& name) const {
  return readFile(path_ / name);
}

std::vector<std::string> Workspace::found(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin() + 1, {"--format", "json"});
  const Outcome outcome = run(arguments);
  if (outcome.status == 2) return {"refused: " + outcome.err};
  std::vector<std::string> labels;
  const auto report = nlohmann::json::parse(outcome.out);
  for (const auto& finding : report["findings"])
    labels.push_back(finding["rule"].get<std::string>() + " " + finding["name"].get<std::string>());
  return labels;
}

Outcome Workspace::shell(const std::string& script) const {
  write({{"../script", script}});
  const std::string command = fmt::format(
      "cd '{}' && env -u GIT_DIR -u GIT_INDEX_FILE -u GIT_WORK_TREE HOME=\"$PWD/..\" PATH='{}':\"$PATH\" "
      "GIT_CONFIG_NOSYSTEM=1 "
      "GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.com sh -e ../script >../output 2>&1",
      path_.string(), PMETRIC_BINARY_DIR);
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read("../output"), ""};
}

void Workspace::editWorkbook(const std::string& name, const std::string& script) const {
  const Outcome outcome =
      shell(fmt::format("python3 -m zipfile -e {0} ../parts; file=$PWD/{0}; cd ../parts\n"
                        "sed -i {1} xl/worksheets/*.xml; python3 -m zipfile -c \"$file\" *",
                        name, shellQuoted(script)));
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

std::string withoutRootsRights() {
  return geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all " : "";
}

std::string readFile(const Path& path) {
  return DiskFiles().read(path).value();
}

Path sourceFolder() {
  return fs::canonical(PMETRIC_SOURCE_DIR);
}

Path sharedData() {
  return sourceFolder().parent_path() / "shared/data";
}

Path realTree(const std::string& version) {
  const Path home = Path(PMETRIC_BINARY_DIR) / "trees" / version;
  if (!fs::exists(home)) {
    // Tests run side by side, so the tree appears under its name only when it is whole.
    const Path partial = fmt::format("{}.{}", home.string(), getpid());
    fs::create_directories(partial);
    const std::string command =
        fmt::format("tar -xf '{}/linux-{}.tar.xz' -C '{}'", sharedData().string(), version, partial.string());
    if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
    std::error_code lostRace;
    fs::rename(partial, home, lostRace);
    fs::remove_all(partial);
  }
  return fs::canonical(home) / "arch";
}

}  // namespace pmetric::test
