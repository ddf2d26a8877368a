#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace pmetric {

/// A running program whose standard input and output we hold. No shell ever sees its arguments.
class Process {
 public:
  /// `without` names variables to leave out of its environment. Refuses a program that cannot be started.
  explicit Process(std::vector<std::string> arguments, const std::vector<std::string>& without = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  bool send(std::string_view text) const;
  /// Without the line ending; empty at the end.
  std::string readLine();
  std::optional<std::string> readBytes(size_t count);
  /// The rest of its output, if it then exits with 0.
  std::optional<std::string> finish();
  /// The first line that it wrote to standard error, once it is finished.
  const std::string& complaint() const { return complaint_; }

 private:
  int wait();

  pid_t id_ = 0;
  std::FILE* stream_ = nullptr;
  int errors_ = -1;
  std::string complaint_;
};

}  // namespace pmetric
