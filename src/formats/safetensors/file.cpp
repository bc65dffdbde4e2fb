#include "formats/safetensors/file.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "json/parse.h"

namespace netloupe::safetensors {
namespace {

using enum ElementType;

constexpr uint64_t kLargestHeader = 100'000'000;  // As in the vendor's reader.

constexpr std::pair<const char*, ElementType> kTypes[] = {
    {"BOOL", kBool},
    {"U8", kUint8},
    {"I8", kInt8},
    {"U16", kUint16},
    {"I16", kInt16},
    {"U32", kUint32},
    {"I32", kInt32},
    {"U64", kUint64},
    {"I64", kInt64},
    {"F16", kFloat16},
    {"BF16", kBfloat16},
    {"F32", kFloat32},
    {"F64", kFloat64},
    {"C64", kComplex64},
    {"F8_E4M3", kFloat8E4M3FN},
    {"F8_E5M2", kFloat8E5M2},
    {"F8_E4M3FNUZ", kFloat8E4M3FNUZ},
    {"F8_E5M2FNUZ", kFloat8E5M2FNUZ},
    {"F8_E8M0", kFloat8E8M0},
    {"F4", kFloat4E2M1},
    {"F6_E2M3", kFloat6E2M3},
    {"F6_E3M2", kFloat6E3M2},
};

ElementType element_type(std::string_view dtype) {
  for (const auto& [name, type] : kTypes) {
    if (dtype == name) return type;
  }
  return kUnknown;
}

Tensor read_tensor(const Datum& entry, const Range& data) {
  const Ints offsets = entry["data_offsets"].as_ints();
  if (offsets.size() != 2 || offsets[0] < 0 || offsets[1] < offsets[0]) {
    fail("its data_offsets are not a start and an end");
  }
  Tensor tensor{.type = element_type(entry["dtype"].as_text()), .dims = entry["shape"].as_ints()};
  limits::kRank.check(tensor.dims.size());
  const std::optional<uint64_t> count = element_count(tensor.dims);
  const auto* list = entry["shape"].get<List>();
  const bool is_scalar = list && list->empty();
  if (!count || (tensor.dims.empty() && !is_scalar)) fail("its shape is not a list of sizes");

  const auto start = static_cast<uint64_t>(offsets[0]);
  const auto size = static_cast<uint64_t>(offsets[1] - offsets[0]);
  const uint64_t needed = ((*count * bit_width(tensor.type)) + 7) / 8;
  tensor.stored_size = size;
  if (!data.holds(start, size)) {
    tensor.unavailable = "the file is cut short before its data ends";
  } else if (tensor.type != kUnknown && size != needed) {
    tensor.unavailable = cat("its shape needs ", needed, " bytes, but the file gives it ", size);
    tensor.damaged = true;
  } else {
    tensor.bytes = data.slice(start, size, "tensor data");
  }
  return tensor;
}

// Shards tend to repeat their metadata.
void add_metadata(const Datum& metadata, Attributes& known) {
  NameIndex names;
  for (const Attribute& each : known) names.insert(each.name, 0);
  for (const Attribute& each : metadata.fields()) {
    if (names.find(each.name) == kNone) known.push_back(each);
  }
}

}  // namespace

bool has_header(const Range& file) {
  if (file.size() < 10) return false;
  const auto length = file.load<uint64_t>(0, "the header's length");
  return length >= 2 && length <= kLargestHeader && file.has_bytes_at(8, "{");
}

void read_file(const Range& file, std::string_view name, GraphBuilder& graph) {
  if (!has_header(file)) fail("it is not a safetensors file");
  Cursor cursor(file);
  const auto length = cursor.read<uint64_t>("the header's length");
  const Datum header = parse_json(cursor.take(length, "the header").read_text());
  const Range data = cursor.take(cursor.remaining(), "tensor data");

  uint64_t cut_off = 0;
  for (const Attribute& entry : header.fields()) {
    if (entry.name == "__metadata__") {
      add_metadata(entry.value, graph.model().model().metadata);
      continue;
    }
    Tensor tensor =
        within([&] { return read_tensor(entry.value, data); }, "tensor ", in_quotes(entry.name));
    if (!tensor.unavailable.empty() && !tensor.damaged) ++cut_off;

    Value& value = graph.value(graph.named(entry.name));
    if (value.tensor) {
      graph.model().warn(
          cat("The tensor ", in_quotes(entry.name), " is stored twice. The first is shown."));
      continue;
    }
    if (tensor.type == kUnknown) value.type_label = entry.value["dtype"].as_text();
    set_tensor(value, seal(std::move(tensor)));
  }
  if (cut_off > 0) {
    graph.model().warn(cat("The file ", in_quotes(name), " is cut short: it lacks the data of ",
                           count_text(cut_off), cut_off == 1 ? " tensor." : " tensors."));
  }
}

}  // namespace netloupe::safetensors
