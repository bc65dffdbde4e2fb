#include "formats/executorch/data_file.h"

#include <utility>

#include "formats/aten/scalar_type.h"
#include "formats/executorch/segments.h"
#include "io/error.h"
#include "tensor/strided.h"

namespace netloupe::executorch {
namespace {

constexpr uint64_t kDataFileSegmentBaseAt = 32;

template <class Table>
TensorLayout layout_in(const flat::Image& image, const Table& table) {
  return {table.scalar_type(), image.ints(table.sizes()), image.ints(table.dim_order())};
}

template <class Root>
std::vector<NamedData> named_data_in(const flat::Image& image, const Segments& segments) {
  std::vector<NamedData> found;
  for (const schema::NamedData* data : flat::each(image.root<Root>().named_data())) {
    found.push_back({std::string(flat::text(data->key())), segments[data->segment()]});
    if (data->layout()) found.back().layout = layout_in(image, *data->layout());
  }
  return found;
}

}  // namespace

bool is_data_file(const Range& file) { return file.has_bytes_at(4, "FT01"); }

std::vector<NamedData> read_data_file(const Range& file, ModelBuilder& model) {
  if (!is_data_file(file) || !file.has_bytes_at(8, "FH01")) {
    fail("it lacks the marks FT01 and FH01 of an ExecuTorch data file");
  }
  const auto base = file.load<uint64_t>(kDataFileSegmentBaseAt, "the header");
  const auto image_as = [&](std::string_view root) {
    return flat::Image(file, flat::Schema("executorch.bfbs"), model.budget(), {.root = root});
  };
  if (!image_as("EarlyDataFileTest").root<schema::EarlyDataFileTest>().segments()) {
    const flat::Image image = image_as("DataFile");
    const Segments segments(file, base, image.root<schema::DataFile>().segments(), model);
    return named_data_in<schema::DataFile>(image, segments);
  }

  const flat::Image image = image_as("EarlyDataFile");
  const auto& root = image.root<schema::EarlyDataFile>();
  const Segments segments(file, base, root.segments(), model);
  std::vector<NamedData> found = named_data_in<schema::EarlyDataFile>(image, segments);
  for (const schema::EarlyTensor* tensor : flat::each(root.tensors())) {
    found.push_back({std::string(flat::text(tensor->name())),
                     surviving_part(segments[tensor->segment()], tensor->offset()),
                     layout_in(image, *tensor)});
  }
  return found;
}

TensorPtr laid_out(Tensor data, const TensorLayout& layout) {
  data.type = aten::scalar_type_numbered(layout.scalar_type).type;
  return strided_tensor(std::move(data),
                        {layout.sizes, dense_strides(layout.sizes, layout.dim_order)});
}

}  // namespace netloupe::executorch
