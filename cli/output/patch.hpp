#pragma once

#include <string>
#include <string_view>

namespace pmetric {

/// A unified diff that `git apply` and `patch -p1` take, for an edit that keeps the number of lines.
std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after);

}  // namespace pmetric
