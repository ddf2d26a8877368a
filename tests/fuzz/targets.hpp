#pragma once

#include <map>
#include <string>

namespace pmetric::test {

/// Each takes any bytes through one of our parsers and what follows it. It returns whether they were read
/// with no refusal, and throws if a result is wrong.
using FuzzTarget = bool (*)(const std::string& bytes);

/// By the name of the folder in seeds/.
const std::map<std::string, FuzzTarget>& fuzzTargets();

}  // namespace pmetric::test
