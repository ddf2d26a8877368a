#include "cli/write_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grammar/finding.hpp"

namespace pmetric {
namespace {

bool writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace

void writeFile(const Path& path, std::string_view text) {
  struct stat old{};
  const bool existed = stat(path.c_str(), &old) == 0;
  // A device or a pipe, such as /dev/stdout, is written to and not replaced.
  const bool replaces = !existed || S_ISREG(old.st_mode);
  const Path target = replaces ? std::filesystem::weakly_canonical(path) : path;
  // perf's build reads every *.json, so a leftover must not end that way.
  const Path partial = replaces ? target.parent_path() / fmt::format(".pmetric-{}.part", getpid()) : target;
  const int descriptor =
      open(partial.c_str(), O_WRONLY | O_CLOEXEC | (replaces ? O_CREAT | O_EXCL : 0), existed ? 0600 : 0666);
  bool done = descriptor >= 0 && writeAll(descriptor, text);
  if (done && existed && replaces) {
    // Only root may keep another user's ownership, so failing at that is no error.
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
    done = fchmod(descriptor, old.st_mode & 07777U) == 0 && fsync(descriptor) == 0;
  }
  if (descriptor >= 0) done = close(descriptor) == 0 && done;
  if (done && (!replaces || rename(partial.c_str(), target.c_str()) == 0)) return;
  const std::string reason = std::generic_category().message(errno);
  if (replaces && descriptor >= 0) unlink(partial.c_str());
  throw Refusal(fmt::format("cannot write {}: {}", path.string(), reason));
}

}  // namespace pmetric
