// Notes which companions a model uses, as opposed to those that it merely names.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/reader/format.h"
#include "report/describe.h"

namespace netloupe {

struct CompanionReport {
  // Those that were read, or of which the model still holds a part.
  std::vector<api::CompanionInfo> used;
  std::vector<std::string> unusable;
};

// A Folder to read the model through.
class CompanionLog final : public Folder {
 public:
  explicit CompanionLog(const Folder& folder) : folder_(folder) {}

  std::optional<Range> open(const std::string& path) const override;
  std::vector<std::string> names() const override { return folder_.names(); }

  CompanionReport report() const;

 private:
  struct Use;
  class LoggedSource;

  const Folder& folder_;
  mutable std::map<std::string, std::shared_ptr<Use>> uses_;
  mutable std::vector<std::string> unusable_;
};

}  // namespace netloupe
