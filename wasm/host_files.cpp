#include "host_files.h"

namespace netloupe::wasm {
namespace {

using emscripten::val;

class HostSource final : public Source {
 public:
  explicit HostSource(val source) : source_(std::move(source)) {}

  uint64_t size() const override { return static_cast<uint64_t>(source_["size"].as<double>()); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    const val into(emscripten::typed_memory_view(out.size(), out.data()));
    const auto failure = source_.call<std::string>("tryRead", static_cast<double>(offset), into);
    if (!failure.empty()) fail(failure);
  }

 private:
  val source_;
};

}  // namespace

Range host_range(val source) {
  const bool is_exact = source["isExact"].isTrue();
  const Reads reads = source["isInMemory"].isTrue() ? Reads::kQuick : Reads::kSlow;
  SourcePtr host = std::make_shared<HostSource>(std::move(source));
  return Range(is_exact ? std::move(host) : cached_source(std::move(host), reads));
}

std::optional<Range> HostFolder::open(const std::string& path) const {
  val source = file_.call<val>("companion", path);
  if (source.isUndefined()) return std::nullopt;
  if (source.isString()) fail(source.as<std::string>());
  return host_range(std::move(source));
}

std::vector<std::string> HostFolder::names() const {
  return emscripten::vecFromJSArray<std::string>(file_.call<val>("neighbourNames"));
}

}  // namespace netloupe::wasm
