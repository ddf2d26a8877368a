#pragma once

#include <fstream>
#include <list>

#include "cli/output/json.hpp"
#include "cli/report.hpp"
#include "verify/live/judging/judge.hpp"

namespace pmetric {

/// The JSON reports of `live`. Values are written as they come, since a recording may hold millions.
class LiveJson {
 public:
  /// An empty path stands for `standardOutput`. Refuses a file that cannot be written.
  LiveJson(const std::vector<Path>& paths, std::ostream& standardOutput);
  ~LiveJson();

  void add(const LiveValue& value);
  void finish(const Judge& judge, const Report& report);

 private:
  std::list<std::pair<Path, std::ofstream>> files_;
  std::list<JsonWriter> writers_;
};

}  // namespace pmetric
