// Small models that the project makes itself, and opening them as a user would.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/detect/open.h"

namespace netloupe::testing {

struct File {
  std::string name;
  std::string bytes;
};

// The model first, then its companions.
using Files = std::vector<File>;

// Defining a Sample at namespace scope registers it. Each is held against its dump in
// tests/formats/<format>/expected/, opened under another name, and cut short. It also serves the
// WebAssembly and browser tests, and seeds the fuzzers.
struct Sample {
  Sample(const char* format, Files (*make)()) noexcept;

  const char* format;
  Files (*make)();
};

// For benchmarks: writes a chain of `nodes` nodes, among which `weight_bytes` of float32 weights
// are divided, to `path`, without holding them all in memory where the format allows. The last
// element of the last weight is 42. Fails with an Error if the format can't hold that much.
struct HeavySample {
  using Write = void (*)(const std::string& path, uint32_t nodes, uint64_t weight_bytes);
  HeavySample(const char* format, Write write) noexcept;

  const char* format;
  Write write;
};

const std::vector<const Sample*>& samples();
const std::vector<const HeavySample*>& heavy_samples();

class MemoryFolder final : public Folder {
 public:
  explicit MemoryFolder(Files files) : files_(std::move(files)) {}
  std::optional<Range> open(const std::string& path) const override;
  std::vector<std::string> names() const override;

 private:
  Files files_;
};

Model open(const Files& files, const std::vector<UserTable>& user_tables = {});
// The message with which the files are refused; empty if they open.
std::string refusal(const Files& files);

// Tests run in the repository's root, so paths are relative to it.
std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& bytes);

// The little-endian bytes of numbers: bytes_of<float>({1, 2}).
template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

}  // namespace netloupe::testing
