// Writes the project's sample models to disk. Run it in the repository's root.
//   netloupe-samples FOLDER                           every sample, as FOLDER/<format>/<name>
//   netloupe-samples FORMAT NODES WEIGHT_BYTES FILE   one heavy model, for benchmarks
#include <filesystem>
#include <iostream>

#include "support/sample.h"

namespace netloupe::testing {
namespace {

void write_all(const std::filesystem::path& folder) {
  for (const Sample* sample : samples()) {
    for (const File& file : sample->make()) {
      const std::filesystem::path path = folder / sample->format / file.name;
      std::filesystem::create_directories(path.parent_path());
      write_file(path, file.bytes);
    }
  }
}

void write_heavy(const std::vector<std::string>& arguments) {
  for (const HeavySample* sample : heavy_samples()) {
    if (sample->format != arguments[0]) continue;
    const auto nodes = static_cast<uint32_t>(std::stoul(arguments[1]));
    sample->write(arguments[3], nodes, std::stoull(arguments[2]));
    return;
  }
  fail("there is no heavy sample of the format ", arguments[0]);
}

}  // namespace
}  // namespace netloupe::testing

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1) {
    netloupe::testing::write_all(arguments[0]);
  } else if (arguments.size() == 4) {
    netloupe::testing::write_heavy(arguments);
  } else {
    netloupe::fail("usage: netloupe-samples FOLDER | FORMAT NODES WEIGHT_BYTES FILE");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
