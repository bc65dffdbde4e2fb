#include "formats/tnn/weights.h"

#include <utility>

#include "formats/tnn/proto.h"
#include "tensor/reader.h"

namespace netloupe::tnn {
namespace {

constexpr uint32_t kRecordCountMask = 0x1FFFFFFF;
constexpr Limit kNameBytes{1 << 16, "bytes in a name"};
constexpr uint64_t kMostScales = 1 << 22;

bool is_magic(uint32_t number) { return number == kMagicV1 || number == kMagicV2; }

std::string read_string(Cursor& cursor, std::string_view what) {
  const Range text = cursor.take(cursor.read<uint32_t>(what), what);
  kNameBytes.check(text.size());
  return text.read_text();
}

Buffer read_buffer(Cursor& cursor, std::string_view name) {
  const uint64_t start = cursor.position();
  const auto magic = cursor.read<uint32_t>(name);
  if (!is_magic(magic)) fail("there is no buffer at byte ", hex(start));
  Buffer buffer{.name = std::string(name)};
  Tensor& tensor = buffer.tensor;
  tensor.type = element_type(cursor.read<int32_t>(name));
  const auto size = cursor.read<uint32_t>(name);

  const bool has_rank = magic == kMagicV2 && size > 0;
  const uint32_t rank = has_rank ? cursor.read<uint32_t>(name) : 0;
  limits::kRank.check(rank);
  for (uint32_t axis = 0; axis < rank; ++axis) tensor.dims.push_back(cursor.read<int32_t>(name));
  tensor.bytes = cursor.take(size, name);

  // Rank 0 with many elements means that the writer knew no dims.
  const uint32_t count = size / std::max(1U, byte_width(tensor.type));
  buffer.has_dims = has_rank && element_count(tensor.dims) == count;
  if (!buffer.has_dims) tensor.dims = {count};
  return buffer;
}

// Writers since late 2021 put int8 zero points before the scales.
Quantization read_quantization(Cursor& cursor) {
  Quantization quantization;
  Buffer buffer = read_buffer(cursor, "scale");
  if (buffer.tensor.type == ElementType::kInt8) {
    quantization.zero_point = numbers_of(buffer);
    buffer = read_buffer(cursor, "scale");
  }
  quantization.scale = numbers_of(buffer);
  return quantization;
}

void read_resources(Cursor& cursor, Record& record) {
  Attributes flags;
  for (const Datum& resource : record.schema->entry["resources"].items()) {
    const std::string_view name = resource["name"].as_text();
    const std::string_view type = resource["type"].as_text();
    if (find(flags, resource["if"].as_text()).as_int() == 0) continue;
    if (type == "string") {
      read_string(cursor, "the layer's name");
    } else if (type == "int32") {
      add(flags, name, cursor.read<int32_t>(name));
    } else if (type == "byte") {
      add(flags, name, cursor.read<uint8_t>(name));
    } else if (type == "scale") {
      const Buffer* scaled = record.buffer(resource["of"].as_text());
      const bool is_int8 = scaled && scaled->tensor.type == ElementType::kInt8;
      if (is_int8 || resource["of"].is_null()) record.quantization = read_quantization(cursor);
    } else if (Buffer buffer = read_buffer(cursor, name); !buffer.tensor.bytes.empty()) {
      record.buffers.push_back(std::move(buffer));
    }
  }
}

}  // namespace

const Buffer* Record::buffer(std::string_view name) const {
  for (const Buffer& each : buffers) {
    if (each.name == name) return &each;
  }
  return nullptr;
}

void Weights::read(const Range& file, const OperatorTable& operators, Budget& budget) {
  try {
    Cursor cursor(file);
    // The earliest files start at the count.
    if (is_weight_file(file)) cursor.read<uint32_t>("the magic number");
    const uint32_t count = cursor.read<uint32_t>("the number of records") & kRecordCountMask;
    for (uint32_t index = 0; index < count; ++index) {
      within([&] { read_record(cursor, operators); }, "record ", index);
      budget.spend(sizeof(Record) + 8 * uint64_t{records_.back().quantization.scale.size()});
    }
    if (cursor.remaining() >= sizeof(uint32_t)) read_constants(cursor, budget);
  } catch (const Error& error) {
    damage_ = error.what();
  }
}

void Weights::read_record(Cursor& cursor, const OperatorTable& operators) {
  // The number is 0 in version 1. The earliest records have the number and no type name.
  const auto number = cursor.read<int32_t>("the layer type");
  std::string name = read_string(cursor, "the type name");
  Record record{.schema = operators.find(name)};
  if (record.schema) {
    name = read_string(cursor, "the layer's name");
  } else {
    record.schema = operators.find(number);
  }
  if (!record.schema || record.schema->entry["resources"].is_null()) {
    fail("the layout of the record for ", in_quotes(name), " is not known");
  }
  read_resources(cursor, record);
  record_names_.assign(name, static_cast<uint32_t>(records_.size()));
  records_.push_back(std::move(record));
}

void Weights::read_constants(Cursor& cursor, Budget& budget) {
  cursor.read<uint32_t>("the constants' magic number");
  const auto count = cursor.read<uint32_t>("the number of constants");
  for (uint32_t index = 0; index < count; ++index) {
    const std::string name = read_string(cursor, "a constant's name");
    budget.spend(sizeof(Buffer) + name.size());
    constants_.push_back(read_buffer(cursor, printable(name)));
    constant_names_.assign(name, index);
  }
}

const Record* Weights::record(std::string_view layer) const {
  const uint32_t index = record_names_.find(layer);
  return index == kNone ? nullptr : &records_[index];
}

const Buffer* Weights::constant(std::string_view blob) const {
  const uint32_t index = constant_names_.find(blob);
  return index == kNone ? nullptr : &constants_[index];
}

bool is_weight_file(const Range& file) {
  return file.size() >= sizeof(uint32_t) && is_magic(file.load<uint32_t>(0, "the magic number"));
}

Floats numbers_of(const Buffer& buffer) {
  return read_floats(seal(buffer.tensor), kMostScales).value_or(Floats());
}

}  // namespace netloupe::tnn
