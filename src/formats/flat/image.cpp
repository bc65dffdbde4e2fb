#include "formats/flat/image.h"

#include <utility>

#include "formats/flat/pager.h"
#include "tensor/elements.h"

namespace netloupe::flat {

Image::Image(Range file, Schema schema, Budget& budget, ImageOptions options)
    : Image(std::move(file), schema, budget, Bytes()) {
  const auto root = file_.load<flatbuffers::uoffset_t>(0, "the offset of the root table");
  const TableType& type = options.root.empty() ? schema.root() : schema.table(options.root);
  copy_ = page_in(file_, root, schema, type, budget, options.tolerated);
}

Image::Image(Range file, Schema schema, Budget& budget, Bytes copy)
    : file_(std::move(file)), schema_(schema), budget_(budget), copy_(std::move(copy)) {}

Image::Image(Image&& other) noexcept = default;
Image::~Image() = default;

Image Image::reread(const void* table, Schema schema, const TableType& type) const {
  return {file_, schema, budget_,
          page_in(file_, position_in_file(table), schema, type, budget_, "")};
}

Range Image::bytes(Scalars scalars) const {
  if (!scalars.vector) return {};
  const uint64_t size = uint64_t{scalars.size()} * byte_width(scalars.type);
  return file_.slice(position_in_file(scalars.vector), size, "a vector");
}

Bytes Image::read(Scalars scalars) const {
  const uint64_t decoded_size = uint64_t{scalars.size()} * sizeof(int64_t);
  limits::kBytesAtOnce.check(decoded_size);
  budget_.spend(decoded_size);
  return bytes(scalars).read_all();
}

Ints Image::ints(Scalars scalars) const {
  const Bytes elements = read(scalars);
  const size_t width = byte_width(scalars.type);
  Ints numbers(scalars.size());
  for (size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = to_integer(scalars.type, {&elements[index * width], width});
  }
  return numbers;
}

Floats Image::floats(Scalars scalars) const {
  const Bytes elements = read(scalars);
  Floats numbers(scalars.size());
  if (!numbers.empty()) to_numbers(scalars.type, elements, numbers);
  return numbers;
}

}  // namespace netloupe::flat
