#include "formats/ncnn/binary_layers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/ncnn/lines.h"

namespace netloupe::ncnn {
namespace {

constexpr int32_t kCustomTypeBit = 1 << 8;
constexpr int64_t kFirstStringId = -23400;

// Nothing in the file tells an integer from a float. Without a schema, the bits do: those of an
// integer of any usual size make no ordinary float.
bool holds_floats(const Ints& bits, const AttributeSchema* schema) {
  if (schema) return schema->type.starts_with("float");
  return std::ranges::any_of(bits, [](int64_t each) {
    return std::isnormal(std::bit_cast<float>(static_cast<int32_t>(each)));
  });
}

Datum read_numbers(Cursor& cursor, uint32_t count, const AttributeSchema* schema) {
  Ints bits;
  while (bits.size() < count) bits.push_back(cursor.read<int32_t>("a parameter's value"));
  if (!holds_floats(bits, schema)) return bits;
  Floats reals;
  for (const int64_t each : bits) reals.push_back(std::bit_cast<float>(static_cast<int32_t>(each)));
  return reals;
}

void read_parameter(int64_t key, Cursor& cursor, Layer& layer) {
  if (key <= kFirstStringId) {
    const uint64_t length = cursor.read<uint32_t>("a string's length");
    set_parameter(layer, kFirstStringId - key,
                  cursor.padded_text((length + 3) / 4 * 4, "a string"));
  } else if (key <= kFirstArrayId) {
    const int64_t id = kFirstArrayId - key;
    const auto count = cursor.read<uint32_t>("an array's length");
    set_parameter(layer, id, read_numbers(cursor, count, parameter_schema(layer.node, id)));
  } else {
    const Datum one = read_numbers(cursor, 1, parameter_schema(layer.node, key));
    set_parameter(layer, key,
                  one.get<Ints>() ? Datum(one.as_ints()[0]) : Datum(one.as_floats()[0]));
  }
}

std::vector<std::string> read_blobs(Cursor& cursor, uint32_t count) {
  std::vector<std::string> blobs;
  while (blobs.size() < count) blobs.push_back(cat(cursor.read<int32_t>("a blob's index")));
  return blobs;
}

Layer read_layer(Cursor& cursor, const OperatorTable& operators) {
  Layer layer;
  const auto type = cursor.read<int32_t>("the layer's type");
  layer.node.schema = operators.find(type);
  if (layer.node.schema) {
    layer.node.type = layer.node.schema->name;
  } else {
    layer.node.type = cat((type & kCustomTypeBit) != 0 ? "custom layer " : "layer type ", type);
  }
  const auto input_count = cursor.read<uint32_t>("the number of inputs");
  const auto output_count = cursor.read<uint32_t>("the number of outputs");
  layer.inputs = read_blobs(cursor, input_count);
  layer.outputs = read_blobs(cursor, output_count);
  while (true) {
    const auto key = cursor.read<int32_t>("a parameter's id");
    if (key == kUnset) return layer;
    read_parameter(key, cursor, layer);
  }
}

}  // namespace

bool is_binary_graph(const Range& file) {
  return file.load<int32_t>(0, "the magic number") == kMagic;
}

std::vector<Layer> binary_layers(const Range& file, const OperatorTable& operators,
                                 Budget& budget) {
  Cursor cursor(file);
  cursor.read<int32_t>("the magic number");
  const auto count = cursor.read<uint32_t>("the number of layers");
  cursor.read<uint32_t>("the number of blobs");
  limits::kNodes.check(count);

  std::vector<Layer> layers;
  while (layers.size() < count) {
    budget.spend(sizeof(Layer));
    within([&] { layers.push_back(read_layer(cursor, operators)); }, "layer ", layers.size());
  }
  return layers;
}

}  // namespace netloupe::ncnn
