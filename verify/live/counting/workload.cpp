#include "verify/live/counting/workload.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <iterator>
#include <thread>

#include "grammar/finding.hpp"

namespace pmetric {
namespace {

[[noreturn]] void runChild(std::vector<char*>& arguments, int channel, bool outputToError) {
  char go = 0;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (read(channel, &go, 1) != 1) _exit(127);
  if (outputToError) dup2(STDERR_FILENO, STDOUT_FILENO);
  if (arguments[0] == nullptr) {
    close(channel);
    runBuiltInWorkloads();
    _exit(0);
  }
  execvp(arguments[0], arguments.data());
  const int error = errno;
  std::ignore = write(channel, &error, sizeof error);
  _exit(127);
}

/// The command stays in our process group, to keep the terminal, so its descendants are found through /proc.
void addDescendants(pid_t parent, std::vector<pid_t>& all) {
  std::ifstream file(fmt::format("/proc/{0}/task/{0}/children", parent));
  const std::vector<pid_t> children{std::istream_iterator<pid_t>(file), {}};
  file.close();
  for (const pid_t child : children) {
    all.push_back(child);
    addDescendants(child, all);
  }
}

}  // namespace

Workload::Workload(const std::vector<std::string>& command, bool outputToError)
    : name_(command.empty() ? "the built-in workload" : command[0]) {
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Refusal("cannot start the workload: no file descriptor is left");
  sigemptyset(&awaited_);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&awaited_, signal);
  pthread_sigmask(SIG_BLOCK, &awaited_, &oldMask_);
  // What the command leaves behind becomes ours to end.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_ = fork();
  if (pid_ == 0) {
    pthread_sigmask(SIG_SETMASK, &oldMask_, nullptr);
    close(ends[0]);
    runChild(arguments, ends[1], outputToError);
  }
  close(ends[1]);
  channel_ = ends[0];
  ended_ = pid_ < 0;
}

Workload::~Workload() {
  if (!ended_) stop();
  close(channel_);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  pthread_sigmask(SIG_SETMASK, &oldMask_, nullptr);
}

void Workload::release() {
  int error = EAGAIN;
  if (pid_ > 0 && send(channel_, "g", 1, MSG_NOSIGNAL) == 1 && read(channel_, &error, sizeof error) <= 0)
    return;
  throw Refusal(fmt::format("cannot run {}: {}", name_, std::generic_category().message(error)));
}

bool Workload::wait(double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  while (!ended_ && Clock::now() < end) {
    const auto left = std::chrono::duration_cast<std::chrono::nanoseconds>(end - Clock::now()).count();
    const timespec pause{left / 1'000'000'000, left % 1'000'000'000};
    const int signal = sigtimedwait(&awaited_, nullptr, &pause);
    interrupted = signal == SIGINT || signal == SIGTERM;
    if (interrupted) stop();
    ended_ = ended_ || wait4(pid_, &status_, WNOHANG, &usage) != 0;
  }
  return ended_;
}

void Workload::stop() {
  for (const int signal : {SIGTERM, SIGKILL}) {
    std::vector<pid_t> all;
    addDescendants(getpid(), all);
    if (!ended_) all.push_back(pid_);
    for (const pid_t process : all) kill(process, signal);
    for (int tries = 0; tries < 100 && !ended_; ++tries) {
      ended_ = wait4(pid_, &status_, signal == SIGKILL ? 0 : WNOHANG, &usage) != 0;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
}

std::string Workload::failure() const {
  if (interrupted || status_ == 0) return "";
  return WIFSIGNALED(status_) ? fmt::format("{} was ended by signal {}", name_, WTERMSIG(status_))
                              : fmt::format("{} exited with status {}", name_, WEXITSTATUS(status_));
}

}  // namespace pmetric
