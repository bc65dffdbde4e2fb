#include "document/companion_log.h"

#include <algorithm>
#include <utility>

namespace netloupe {

// The log holds one reference to this, and each live source another.
struct CompanionLog::Use {
  std::string path;
  uint64_t bytes = 0;
  bool was_read = false;
};

class CompanionLog::LoggedSource final : public Source {
 public:
  LoggedSource(Range file, std::shared_ptr<Use> use)
      : file_(std::move(file)), use_(std::move(use)) {}

  const std::string* companion_path() const override { return &use_->path; }
  uint64_t size() const override { return file_.size(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    use_->was_read = true;
    file_.read(offset, out, "data");
  }

 private:
  Range file_;
  std::shared_ptr<Use> use_;
};

std::optional<Range> CompanionLog::open(const std::string& path) const {
  std::optional<Range> file;
  if (const auto obstacle = failure_of([&] { file = folder_.open(path); })) {
    constexpr size_t kMostListed = 100;
    const bool is_listed = std::ranges::find(unusable_, path) != unusable_.end();
    if (!is_listed && unusable_.size() < kMostListed) unusable_.push_back(path);
    fail(*obstacle);
  }
  if (!file) return std::nullopt;
  std::shared_ptr<Use>& use = uses_[path];
  if (!use) use = std::make_shared<Use>(path, file->size());
  return Range(std::make_shared<LoggedSource>(std::move(*file), use));
}

CompanionReport CompanionLog::report() const {
  std::vector<api::CompanionInfo> companions;
  for (const auto& [path, use] : uses_) {
    if (use->was_read || use.use_count() > 1) companions.push_back({path, use->bytes});
  }
  return {companions, unusable_};
}

}  // namespace netloupe
