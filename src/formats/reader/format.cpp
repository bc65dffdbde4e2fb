#include "formats/reader/format.h"

#include <algorithm>

namespace netloupe {
namespace {

// Nothing for a path that could leave the model's folder: absolute, with "..", a drive or a scheme.
std::optional<std::string> confined_path(std::string_view path) {
  if (path.starts_with('/') || path.starts_with('\\')) return std::nullopt;
  if (path.contains(':') || printable(path) != path) return std::nullopt;
  std::vector<std::string> steps;
  for (const std::string_view step : split(path, "/\\")) {
    if (trim(step) == "..") return std::nullopt;
    if (!step.empty() && step != ".") steps.emplace_back(step);
  }
  if (steps.empty()) return std::nullopt;
  return join(steps, "/");
}

}  // namespace

std::string Input::name_with_extension(std::string_view extension) const {
  return cat(std::string_view(name).substr(0, name.rfind('.')), extension);
}

std::optional<Range> Input::try_companion(std::string_view path) const {
  const std::optional<std::string> confined = confined_path(path);
  return confined ? folder.open(*confined) : std::nullopt;
}

std::optional<Range> Input::companion(std::string_view path, ModelBuilder& model) const {
  const std::optional<std::string> confined = confined_path(path);
  if (!confined) {
    model.warn(
        cat("The path ", in_quotes(path), " is outside the model's folder, and was not read."));
    return std::nullopt;
  }
  std::optional<Range> file = folder.open(*confined);
  if (!file) {
    model.warn(
        cat("The file ", in_quotes(*confined), " is missing, so its weights can't be shown."));
    constexpr size_t kMostListed = 100;
    std::vector<std::string>& missing = model.model().missing_files;
    if (missing.size() < kMostListed && std::ranges::find(missing, *confined) == missing.end()) {
      missing.push_back(*confined);
    }
  }
  return file;
}

}  // namespace netloupe
