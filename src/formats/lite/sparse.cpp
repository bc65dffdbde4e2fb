// A sparse tensor is a tree with a level for each axis, and one more for each axis that is cut into
// blocks. Elements are looked up in the file one by one, so nothing is ever expanded in memory.
#include "formats/lite/sparse.h"

#include <algorithm>
#include <utility>

#include "tensor/reader.h"

namespace netloupe::lite {
namespace {

// Never negative, so they read as unsigned whatever their width.
struct IndexList {
  Range bytes;
  uint32_t width = 0;

  uint64_t operator[](uint64_t index) const {
    uint32_t number = 0;
    bytes.read(checked_product(index, width, "a sparse index"),
               {reinterpret_cast<uint8_t*>(&number), width}, "a sparse index");
    return number;
  }
};

struct Level {
  // An element's coordinate on this level is its row-major position / stride % size.
  uint64_t stride = 1;
  uint64_t size = 1;
  bool dense = true;
  IndexList segments;
  IndexList indices;

  // From a position in the level above to one in this level; nothing if that isn't stored.
  std::optional<uint64_t> descend(uint64_t position, uint64_t element) const {
    const uint64_t coordinate = element / stride % size;
    if (dense) return (position * size) + coordinate;
    uint64_t low = segments[position];
    uint64_t high = segments[position + 1];
    while (low < high) {
      const uint64_t middle = (low + high) / 2;
      const uint64_t found = indices[middle];
      if (found == coordinate) return middle;
      if (found < coordinate) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return std::nullopt;
  }
};

class SparseDecoder final : public Decoder {
 public:
  SparseDecoder(TensorPtr values, std::vector<Level> levels)
      : values_(std::move(values)), levels_(std::move(levels)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    const TensorReader values(values_);
    const size_t width = byte_width(values.type());
    std::ranges::fill(out, 0);
    for (size_t index = 0; index < out.size() / width; ++index) {
      std::optional<uint64_t> position = 0;
      for (const Level& level : levels_) {
        if (position) position = level.descend(*position, first + index);
      }
      if (position) values.read(*position, out.subspan(index * width, width));
    }
  }

 private:
  TensorPtr values_;
  std::vector<Level> levels_;
};

IndexList read_index_list(const File& file, schema::SparseIndexVector type, const void* table) {
  using enum schema::SparseIndexVector;
  if (!table || type == NONE || type > Uint8Vector) fail("a sparse level has no indices");
  // The three tables differ only in the width of their elements.
  const void* vector = static_cast<const schema::Uint8Vector*>(table)->values();
  ElementType element = ElementType::kUint8;
  if (type == Int32Vector) element = ElementType::kInt32;
  if (type == Uint16Vector) element = ElementType::kUint16;
  return {file.image.bytes({vector, element}), byte_width(element)};
}

std::vector<Level> read_levels(const File& file, const schema::SparsityParameters& sparsity,
                               const Ints& dims) {
  const auto& stored = flat::each(sparsity.dim_metadata());
  const Ints order = file.image.ints(sparsity.traversal_order());
  const Ints blocked_axes = file.image.ints(sparsity.block_map());
  const size_t rank = dims.size();
  if (blocked_axes.size() > rank || order.size() != rank + blocked_axes.size() ||
      stored.size() != order.size()) {
    fail("its levels don't match its axes");
  }

  // The tensor's own axes, and then the insides of blocks.
  std::vector<Level> axes(order.size());
  for (size_t axis = rank, stride = 1; axis-- > 0; stride *= static_cast<size_t>(dims[axis])) {
    axes[axis].stride = stride;
    axes[axis].size = dims[axis];
  }
  for (size_t axis = 0; axis < order.size(); ++axis) {
    const auto level =
        static_cast<uint32_t>(std::ranges::find(order, static_cast<int64_t>(axis)) - order.begin());
    if (level == order.size()) fail("axis ", axis, " has no level");
    if (axis < rank) continue;
    Level& outer = axes[checked_index(blocked_axes[axis - rank], rank, "a block's axis", "axes")];
    const int32_t block = stored.Get(level)->dense_size();
    if (block <= 0 || outer.size % block != 0) fail("its blocks don't divide its shape");
    axes[axis].stride = outer.stride;
    axes[axis].size = block;
    outer.stride *= block;
    outer.size /= block;
  }

  std::vector<Level> levels;
  for (const schema::DimensionMetadata* dimension : stored) {
    Level& level = levels.emplace_back(axes[static_cast<size_t>(order[levels.size()])]);
    level.dense = dimension->format() == schema::DimensionType::DENSE;
    if (level.dense) continue;
    level.segments =
        read_index_list(file, dimension->array_segments_type(), dimension->array_segments());
    level.indices =
        read_index_list(file, dimension->array_indices_type(), dimension->array_indices());
  }
  file.model.budget().spend(levels.size() * sizeof(Level));
  return levels;
}

}  // namespace

void make_sparse(const File& file, const schema::SparsityParameters& sparsity, Tensor& data) {
  data.encoding = "sparse";
  const uint64_t count = element_count(data.dims).value_or(0);
  const uint32_t bits = bit_width(data.type);
  if (count == 0 || bits == 0) return;
  try {
    limits::kExpandedElements.check(count);
    file.model.budget().spend(count);  // A scan of the weights visits the zeros too.
    if (data.decoder) fail("it has another encoding too");
    const auto stored_count = static_cast<int64_t>(data.bytes.size() * 8 / bits);
    data.decoder = std::make_shared<SparseDecoder>(
        seal({.type = data.type, .dims = {stored_count}, .bytes = data.bytes}),
        read_levels(file, sparsity, data.dims));
  } catch (const Error& error) {
    data.unavailable = error.what();
    file.model.warn(cat("A sparse tensor can't be read: ", error.what(), "."));
  }
}

}  // namespace netloupe::lite
