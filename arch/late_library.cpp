#include "arch/late_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "grammar/finding.hpp"

namespace pmetric {

void* functionOf(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (function == nullptr) throw Refusal(fmt::format("this needs the library {}: {}", library, dlerror()));
  return function;
}

}  // namespace pmetric
