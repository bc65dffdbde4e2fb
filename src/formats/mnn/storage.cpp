#include "formats/mnn/storage.h"

#include <algorithm>
#include <utility>

namespace netloupe::mnn {
namespace {

constexpr Limit kWeightFiles{1000, "weight files"};

}  // namespace

Stored stored(const flat::Image& image, flat::Scalars vector) {
  const Range bytes = image.bytes(vector);
  return {.bytes = bytes, .size = bytes.size()};
}

Tensor plain_tensor(const Stored& data, ElementType type) {
  return {.type = type,
          .dims = {static_cast<int64_t>(data.size / std::max(1U, byte_width(type)))},
          .bytes = data.bytes,
          .unavailable = data.unavailable,
          .stored_size = data.size};
}

WeightFiles::File& WeightFiles::file(std::string_view path) {
  const uint32_t index = paths_.insert(path, static_cast<uint32_t>(files_.size()));
  if (index < files_.size()) return files_[index];
  kWeightFiles.check(files_.size() + 1);

  File& file = files_.emplace_back();
  file.name = path;
  if (path.empty()) {
    file.name = input_.name + ".weight";
    if (input_.name.ends_with(".MNN")) file.bytes = input_.try_companion(input_.name + ".WEIGHT");
  }
  if (!file.bytes) file.bytes = input_.companion(file.name, model_);
  if (!file.bytes) file.unavailable = input_.why_no_companion(file.name);
  return file;
}

std::vector<Stored> WeightFiles::parts(std::string_view path, const Ints& external, size_t count) {
  File& source = file(path);
  if (std::ranges::any_of(external, [](int64_t number) { return number < 0; })) {
    fail("an offset or a size of its external weights is negative");
  }
  std::vector<Stored> parts(count);
  uint64_t offset = external.front();
  for (size_t index = 0; index < count && index + 1 < external.size(); ++index) {
    Stored& part = parts[index];
    part = {.size = static_cast<uint64_t>(external[index + 1]), .is_external = true};
    if (!source.unavailable.empty()) {
      part.unavailable = source.unavailable;
    } else if (source.bytes && source.bytes->holds(offset, part.size)) {
      part.bytes = source.bytes->slice(offset, part.size, "weights");
    } else {
      part.unavailable = cat("the file ", in_quotes(source.name), " ends before it");
    }
    offset = checked_sum(offset, part.size, "the end of its external weights");
  }
  source.needed = std::max(source.needed, offset);
  return parts;
}

void WeightFiles::reject(std::string_view path, std::string_view reason) {
  File& rejected = file(path);
  rejected.unavailable = cat("the file ", in_quotes(rejected.name), " belongs to another model");
  model_.warn(cat("The file ", in_quotes(rejected.name),
                  " belongs to another model, and is not used: ", reason, "."));
}

// MNN's converter leaves no gaps, so the parts should end where the file does.
void WeightFiles::warn_about_sizes() {
  for (const File& file : files_) {
    if (!file.bytes || !file.unavailable.empty() || file.bytes->size() == file.needed) continue;
    const bool is_short = file.bytes->size() < file.needed;
    model_.warn(cat("The file ", in_quotes(file.name), " has ", count_text(file.bytes->size()),
                    " bytes, but the model ", is_short ? "needs " : "uses ",
                    count_text(file.needed),
                    is_short ? ". It may be cut short, and the weights past its end can't be shown."
                             : ". It may belong to another model."));
  }
}

}  // namespace netloupe::mnn
