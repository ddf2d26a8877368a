#include "cli/write_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <list>

#include "grammar/finding.hpp"

namespace pmetric {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseToWrite(const Path& path, int error) {
  throw Refusal(fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(error)));
}

/// A name beside the target, which is cleared away unless it takes the target's place.
class Partial {
 public:
  explicit Partial(const Path& target) : target_(fs::weakly_canonical(target)) {
    static std::atomic<unsigned> serial;
    // perf's build reads every *.json, so a leftover must not end that way.
    path = target_.parent_path() / fmt::format(".pmetric-{}-{}.part", getpid(), serial++);
  }
  Partial(const Partial&) = delete;
  Partial& operator=(const Partial&) = delete;
  ~Partial() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  void commit() const {
    if (rename(path.c_str(), target_.c_str()) != 0) refuseToWrite(target_, errno);
  }

  Path path;

 private:
  Path target_;
};

/// Holds back the signals that ask a program to end, so that a set of files is not left half replaced.
class Undisturbed {
 public:
  Undisturbed() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  Undisturbed(const Undisturbed&) = delete;
  Undisturbed& operator=(const Undisturbed&) = delete;
  ~Undisturbed() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

void stage(const Path& path, std::string_view text, std::list<Partial>& staged) {
  struct stat old{};
  const bool existed = stat(path.c_str(), &old) == 0;
  // A device or a pipe, such as /dev/stdout, is written to and not replaced.
  const bool replaces = !existed || S_ISREG(old.st_mode);
  const Path& opened = replaces ? staged.emplace_back(path).path : path;
  const int descriptor =
      open(opened.c_str(), O_WRONLY | O_CLOEXEC | (replaces ? O_CREAT | O_EXCL : 0), existed ? 0600 : 0666);
  bool done = descriptor >= 0 && writeAll(descriptor, text);
  if (done && existed && replaces) {
    // Only root may keep another user's ownership, so failing at that is no error.
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
    done = fchmod(descriptor, old.st_mode & 07777U) == 0 && fsync(descriptor) == 0;
  }
  if (descriptor >= 0) done = close(descriptor) == 0 && done;
  if (!done) refuseToWrite(path, errno);
}

}  // namespace

void writeFile(const Path& path, std::string_view text) {
  std::list<Partial> staged;
  stage(path, text, staged);
  for (const Partial& partial : staged) partial.commit();
}

void writeFiles(const std::map<Path, std::string>& files) {
  const Undisturbed undisturbed;
  std::list<Partial> staged;
  for (const auto& [path, text] : files) stage(path, text, staged);
  for (const Partial& partial : staged) partial.commit();
}

void requireVacant(const Path& path) {
  if (fs::exists(fs::symlink_status(path)) && !(fs::is_directory(path) && fs::is_empty(path)))
    throw Refusal(fmt::format("{} exists; remove it, or name another place", path.string()));
}

void createWhole(const Path& path, const std::function<void(const Path&)>& fill) {
  try {
    fs::create_directories(path.parent_path());
    const Partial partial(path);
    fill(partial.path);
    requireVacant(path);
    partial.commit();
  } catch (const fs::filesystem_error& error) {
    throw Refusal(fmt::format("cannot write {}: {}{}", path.string(), error.code().message(),
                              error.path2().empty() ? "" : ", in copying " + error.path1().string()));
  }
}

}  // namespace pmetric
