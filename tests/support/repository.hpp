#pragma once

#include "tests/support/workspace.hpp"

namespace pmetric::test {

/// The start of a script that commits, whatever git's configuration is on this machine.
inline const std::string gitIdentity = "export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test "
                                       "GIT_COMMITTER_NAME=test EMAIL=test@example.org; ";

/// A workspace whose files are the one commit of a git repository.
class GitWorkspace : public Workspace {
 public:
  explicit GitWorkspace(const Files& files) : Workspace(files) {
    git("init -q -b main && git add -A && git commit -qm first");
  }

  void git(const std::string& command) const {
    const Outcome outcome = shell(gitIdentity + "git " + command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out;
  }
};

}  // namespace pmetric::test
