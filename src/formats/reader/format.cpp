#include "formats/reader/format.h"

#include <algorithm>

#include "sort/sort.h"

namespace netloupe {
namespace {

// A colon alone is ordinary: exporters name files after tensors such as "onnx::MatMul_7".
bool has_drive_or_scheme(std::string_view path) {
  return path.contains(":/") || path.contains(":\\") ||
         (path.find(':') == 1 && !path.contains("::"));
}

// Nothing for a path that could leave the model's folder: absolute, with "..", a drive or a scheme.
std::optional<std::string> confined_path(std::string_view path) {
  if (path.starts_with('/') || path.starts_with('\\')) return std::nullopt;
  if (has_drive_or_scheme(path) || printable(path) != path) return std::nullopt;
  std::vector<std::string> steps;
  for (const std::string_view step : split(path, "/\\")) {
    if (trim(step) == "..") return std::nullopt;
    if (!step.empty() && step != ".") steps.emplace_back(step);
  }
  if (steps.empty()) return std::nullopt;
  return join(steps, "/");
}

// With neither a file nor an obstacle, it is missing.
struct Lookup {
  std::optional<Range> file;
  std::optional<std::string> obstacle;
};

Lookup look_up(const Folder& folder, std::string_view path) {
  const std::optional<std::string> confined = confined_path(path);
  if (!confined) return {.obstacle = "it is outside the model's folder"};
  Lookup found;
  found.obstacle = failure_of([&] { found.file = folder.open(*confined); });
  return found;
}

}  // namespace

std::string Input::name_with_extension(std::string_view extension) const {
  return cat(std::string_view(name).substr(0, name.rfind('.')), extension);
}

std::vector<std::string> Input::neighbours(std::string_view ending) const {
  std::vector<std::string> names = folder.names();
  std::erase_if(names, [&](const std::string& other) {
    return other == name || !lowercase(other).ends_with(ending);
  });
  merge_sort(names);
  return names;
}

std::optional<Range> Input::try_companion(std::string_view path) const {
  return look_up(folder, path).file;
}

std::optional<Range> Input::companion(std::string_view path, ModelBuilder& model) const {
  const std::optional<std::string> confined = confined_path(path);
  if (!confined) {
    model.warn(
        cat("The path ", in_quotes(path), " is outside the model's folder, and was not read."));
    return std::nullopt;
  }
  const Lookup found = look_up(folder, path);
  if (found.obstacle) {
    model.warn(
        cat("The weights in ", in_quotes(*confined), " can't be shown: ", *found.obstacle, "."));
  } else if (!found.file) {
    model.warn(
        cat("The file ", in_quotes(*confined), " is missing, so its weights can't be shown."));
    constexpr size_t kMostListed = 100;
    std::vector<std::string>& missing = model.model().missing_files;
    if (missing.size() < kMostListed && std::ranges::find(missing, *confined) == missing.end()) {
      missing.push_back(*confined);
    }
  }
  return found.file;
}

std::string Input::why_no_companion(std::string_view path) const {
  const std::optional<std::string> obstacle = look_up(folder, path).obstacle;
  return cat("the file ", in_quotes(path), obstacle ? " can't be used: " : " is missing",
             obstacle.value_or(""));
}

}  // namespace netloupe
