// Writes zip files for samples and tests.
#pragma once

#include <string>

#include "support/sample.h"

namespace netloupe::testing {

struct ZipOptions {
  bool deflate = false;
  bool zip64 = false;
};

std::string zipped(const Files& files, ZipOptions options = {});

}  // namespace netloupe::testing
