#include "support/sample.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace netloupe::testing {
namespace {

template <class Item>
std::vector<const Item*>& registered() {
  static std::vector<const Item*> items;
  return items;
}

}  // namespace

Sample::Sample(const char* format, Files (*make)()) noexcept : format(format), make(make) {
  registered<Sample>().push_back(this);
}

HeavySample::HeavySample(const char* format, Write write) noexcept : format(format), write(write) {
  registered<HeavySample>().push_back(this);
}

const std::vector<const Sample*>& samples() { return registered<Sample>(); }

const std::vector<const HeavySample*>& heavy_samples() { return registered<HeavySample>(); }

std::optional<Range> MemoryFolder::open(const std::string& path) const {
  for (const File& file : files_) {
    if (file.name == path) return Range::of_text(file.bytes);
  }
  return std::nullopt;
}

std::vector<std::string> MemoryFolder::names() const {
  std::vector<std::string> names;
  for (const File& file : files_) {
    if (!file.name.contains('/')) names.push_back(file.name);
  }
  return names;
}

Model open(const Files& files, const std::vector<UserTable>& user_tables) {
  const File& model = files.front();
  return read_model(model.name, Range::of_text(model.bytes), MemoryFolder(files), user_tables);
}

std::string refusal(const Files& files) {
  try {
    open(files);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("can't read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes)) {
    throw std::runtime_error("can't write " + path);
  }
}

}  // namespace netloupe::testing
