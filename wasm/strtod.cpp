// The JSON parser reads each number with strtod, and the C library's version uses slow emulated
// 128-bit floats. The linker redirects those calls here.
#include <fast_float/fast_float.h>

#include <cstring>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name.
extern "C" double __wrap_strtod(char* text, char** end) {
  double value = 0;
  *end = text + (fast_float::from_chars(text, text + std::strlen(text), value).ptr - text);
  return value;
}
