#include "io/decimal.h"

#ifndef __EMSCRIPTEN__
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

void netloupe_print_decimal(double number, int digits, char* out) {
  static_cast<void>(std::snprintf(out, 32, "%.*g", digits, number));
}

double netloupe_parse_decimal(const char* text, size_t size) {
  const std::string terminated(text, size);
  char* end = nullptr;
  const double number = std::strtod(terminated.c_str(), &end);
  return end == terminated.c_str() + size ? number : NAN;
}
#endif
