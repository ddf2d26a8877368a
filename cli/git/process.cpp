#include "cli/git/process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "grammar/finding.hpp"

namespace pmetric {

Process::Process(std::vector<std::string> arguments, const std::vector<std::string>& without) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view setting = *variable;
    if (std::ranges::find(without, setting.substr(0, setting.find('='))) == without.end())
      environment.push_back(*variable);
  }
  environment.push_back(nullptr);

  // A socket, unlike a pipe, can be written to without SIGPIPE if the program has died.
  std::array<int, 2> ends{};
  int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
  if (error == 0) {
    errors_ = memfd_create("errors", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (errors_ >= 0) posix_spawn_file_actions_adddup2(&actions, errors_, STDERR_FILENO);
    error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    stream_ = fdopen(ends[0], "r");
  }
  if (error == 0) return;
  id_ = 0;
  wait();
  throw Refusal(fmt::format("cannot run {}: {}", arguments[0], std::generic_category().message(error)));
}

Process::~Process() {
  wait();
}

bool Process::send(std::string_view text) const {
  return ::send(fileno(stream_), text.data(), text.size(), MSG_NOSIGNAL) == std::ssize(text);
}

std::string Process::readLine() {
  std::string line;
  for (int c = std::fgetc(stream_); c != EOF && c != '\n'; c = std::fgetc(stream_))
    line += static_cast<char>(c);
  return line;
}

std::optional<std::string> Process::readBytes(size_t count) {
  std::string bytes(count, '\0');
  return std::fread(bytes.data(), 1, count, stream_) == count ? std::optional(std::move(bytes))
                                                              : std::nullopt;
}

std::optional<std::string> Process::finish() {
  shutdown(fileno(stream_), SHUT_WR);
  std::string output;
  std::array<char, 16384> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stream_))
    output.append(block.data(), count);
  return wait() == 0 ? std::optional(std::move(output)) : std::nullopt;
}

int Process::wait() {
  if (stream_ != nullptr) std::fclose(std::exchange(stream_, nullptr));
  int status = -1;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  if (errors_ < 0) return status;
  std::array<char, 512> start{};
  const std::string_view errors(start.data(),
                                std::max<ssize_t>(pread(errors_, start.data(), start.size(), 0), 0));
  complaint_ = errors.substr(0, errors.find('\n'));
  close(std::exchange(errors_, -1));
  return status;
}

}  // namespace pmetric
