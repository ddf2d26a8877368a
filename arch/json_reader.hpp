#pragma once

#include "arch/json_file.hpp"

namespace pmetric {

/// Fills in everything that follows from the file's text.
void readEntries(JsonFile& file);

}  // namespace pmetric
