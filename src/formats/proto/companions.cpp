#include "formats/proto/companions.h"

#include <utility>

namespace netloupe::proto {

std::optional<Range> Companions::open(const std::string& path, std::string_view preferred_path) {
  const auto next = static_cast<uint32_t>(files_.size());
  const uint32_t index = paths_.insert(path, next);
  if (index == next) {
    std::optional<Range> file = input_.try_companion(preferred_path);
    files_.push_back(file ? std::move(file) : input_.companion(path, model_));
  }
  return files_[index];
}

std::string Companions::why_not_in(const std::string& path) const {
  const uint32_t index = paths_.find(path);
  if (index == kNone || !files_[index]) return input_.why_no_companion(path);
  return cat("the file ", in_quotes(path), " ends before it");
}

}  // namespace netloupe::proto
