#pragma once

namespace pmetric {

/// Loads a shared library if it is not loaded yet, and finds a function in it. Refuses if either is missing.
void* functionOf(const char* library, const char* name);

}  // namespace pmetric

/// A function of a library that is loaded on first use. Loading libzip, and with it OpenSSL, at the start
/// would add a tenth to `lint` of one CPU.
#define PMETRIC_LATE(library, name)                                                            \
  ([] {                                                                                        \
    static const auto found = reinterpret_cast<decltype(&(name))>(functionOf(library, #name)); \
    return found;                                                                              \
  }())
