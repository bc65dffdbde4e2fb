#include "formats/executorch/program.h"

#include <utility>

#include "formats/aten/scalar_type.h"

namespace netloupe::executorch {
namespace {

// A program without segments has no extended header.
uint64_t segment_base(const Range& file) {
  constexpr uint64_t kSegmentBaseAt = 24;
  if (!file.has_bytes_at(8, "eh00")) return file.size();
  return file.load<uint64_t>(kSegmentBaseAt, "the extended header");
}

}  // namespace

Program::Program(const Input& input, const Range& file, ModelBuilder& model)
    : input_(input),
      model_(model),
      image_(file, flat::Schema("executorch.bfbs"), model.budget()),
      segments_(file, segment_base(file), root().segments(), model) {
  for (const schema::NamedData* data : flat::each(root().named_data())) {
    remember({std::string(flat::text(data->key())), segments_[data->segment()]});
  }
}

TensorPtr Program::data_of(const schema::Tensor& tensor) {
  const schema::TensorInfo* info = tensor.info();
  const bool is_external = info && info->is_external();
  const uint32_t index = tensor.data_index();
  if (!is_external && index == 0) return nullptr;

  const TensorLayout layout{tensor.scalar_type(), image_.ints(tensor.sizes()),
                            image_.ints(tensor.dim_order())};
  Tensor data;
  if (is_external) {
    data = named_bytes(flat::text(info->name()));
    const uint32_t found = keys_.find(flat::text(info->name()));
    const auto* own = found == kNone ? nullptr : &named_data_[found].layout;
    if (own && *own &&
        ((*own)->scalar_type != layout.scalar_type || (*own)->sizes != layout.sizes)) {
      data.unavailable = "the data file gives it another type or shape";
      model_.warn("The tensors of the data file don't fit the program. It may belong to another.");
    }
  } else if (tensor.allocation()) {
    const auto segment = static_cast<int64_t>(info ? info->mutable_segment() : 0);
    data.bytes =
        part_of(flat::at(root().mutable_data(), segment, "its segment", "segments"), index);
  } else if (root().constants() && flat::Scalars(root().constants()->offsets()).size() > 0) {
    data.bytes = part_of(*root().constants(), index);
  } else {
    data.bytes =
        image_.bytes(flat::at(root().inline_constants(), index, "its buffer", "buffers").bytes());
  }
  return laid_out(std::move(data), layout);
}

Range Program::part_of(const schema::SegmentParts& parts, uint32_t index) const {
  checked_index(index, flat::Scalars(parts.offsets()).size(), "its buffer", "buffers");
  const auto offset =
      image_.bytes(parts.offsets()).load<uint64_t>(sizeof(uint64_t) * index, "its offset");
  return surviving_part(segments_[parts.segment()], offset);
}

Range Program::blob_of(const schema::Delegate& delegate) const {
  const schema::BlobPlace* place = delegate.blob();
  if (!place) return {};
  if (place->is_segment()) return segments_[place->index()];
  return image_.bytes(flat::at(root().inline_blobs(), place->index(), "its blob", "blobs").bytes());
}

Tensor Program::named_bytes(std::string_view key) {
  if (keys_.find(key) == kNone && !std::exchange(has_sought_data_files_, true)) open_data_files();
  if (const uint32_t index = keys_.find(key); index != kNone) {
    return {.bytes = named_data_[index].bytes};
  }
  if (!missing_file_.empty()) {
    return {.unavailable = input_.why_no_companion(missing_file_)};
  }
  model_.warn("Some weights are in none of the data files. Add the .ptd that holds them.");
  return {.unavailable = "no data file holds it"};
}

void Program::remember(NamedData data) {
  keys_.insert(data.key, static_cast<uint32_t>(named_data_.size()));
  named_data_.push_back(std::move(data));
}

// A program doesn't name its data files. The one with its own name is taken if it is there, since
// the others in a folder may belong to other programs.
void Program::open_data_files() {
  const std::string namesake = input_.name_with_extension(".ptd");
  std::vector<std::string> paths;
  if (!input_.try_companion(namesake)) paths = input_.neighbours(".ptd");
  if (paths.empty()) paths = {namesake};
  for (const std::string& path : paths) {
    const std::optional<Range> file = input_.companion(path, model_);
    if (!file) {
      missing_file_ = path;
      continue;
    }
    const std::optional<std::string> failure = failure_of([&] {
      for (NamedData& data : read_data_file(*file, model_)) remember(std::move(data));
    });
    if (failure) model_.warn(cat("The file ", in_quotes(path), " can't be read: ", *failure, "."));
  }
}

}  // namespace netloupe::executorch
