#include "formats/onnx/attributes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/onnx/schema.h"
#include "formats/onnx/types.h"
#include "tensor/decoders.h"

namespace netloupe::onnx {
namespace {

using namespace attribute_proto;
using proto::Field;
using proto::Message;

// The field that holds the value, for each attribute type from 1 on.
constexpr std::array kFieldOfType{kFloat,        kInt,           kString,    kTensor,    kGraph,
                                  kFloats,       kInts,          kStrings,   kTensors,   kGraphs,
                                  kSparseTensor, kSparseTensors, kTypeProto, kTypeProtos};

// One value, or one item of a list.
Datum read_item(uint32_t number, const Field& field, TensorFinder& tensors, ModelBuilder& model) {
  switch (number) {
    case kFloat: return field.real();
    case kInt: return field.integer();
    case kString:
    case kStrings: return field.text();
    case kTensor:
    case kTensors: return tensors.dense(field).tensor;
    case kSparseTensor:
    case kSparseTensors: return tensors.sparse(field).tensor;
    case kTypeProto:
    case kTypeProtos: return type_text(field, model);
    default: return {};
  }
}

Datum read_list(const Message& message, uint32_t number, TensorFinder& tensors,
                ModelBuilder& model) {
  List items;
  for (const Field& item : message.each(number)) {
    model.budget().spend(sizeof(Datum));
    items.push_back(read_item(number, item, tensors, model));
  }
  return items;
}

// ONNX has one type for text and bytes, and compiled programs are stored in it.
bool is_binary(const std::string& name, const Field& content) {
  constexpr size_t kLongestPath = 1024;
  if (content.size() <= kLongestPath) return false;
  return name == "ep_cache_context" || content.bytes().head(kLongestPath).contains('\0');
}

Range range_of(std::span<const std::byte> bytes) {
  return Range::of_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

StoredAttribute read_attribute(const Message& message, TensorFinder& tensors, ModelBuilder& model) {
  StoredAttribute stored;
  Datum& value = stored.attribute.value;
  Field content;
  int64_t type = 0;
  for (const Field& field : message.fields()) {
    if (field.number() == kName) {
      stored.attribute.name = field.text();
    } else if (field.number() == kType) {
      type = field.integer();
    } else if (field.number() == kReference && field.size() > 0) {
      stored.is_reference = true;
      value = cat("@", field.text());
    } else if (std::ranges::find(kFieldOfType, field.number()) != kFieldOfType.end()) {
      content = field;
    }
  }
  if (stored.is_reference) return stored;

  // A zero or an empty list leaves no field behind, so the type decides. IR 1 has no types.
  const bool is_known_type = type > 0 && std::cmp_less_equal(type, kFieldOfType.size());
  const uint32_t number =
      is_known_type ? kFieldOfType[static_cast<size_t>(type - 1)] : content.number();
  switch (number) {
    case 0:
      model.warn(
          cat("Attribute ", in_quotes(stored.attribute.name), " has the unknown type ", type, "."));
      break;
    case kGraph:
    case kGraphs: stored.graph_field = number; break;
    case kFloats: value = message.floats(kFloats); break;
    case kInts: value = message.integers(kInts); break;
    case kStrings:
    case kTensors:
    case kSparseTensors:
    case kTypeProtos: value = read_list(message, number, tensors, model); break;
    case kString:
      if (content.number() == kString && is_binary(stored.attribute.name, content)) {
        value = content.bytes();
        break;
      }
      [[fallthrough]];
    default:
      value =
          read_item(number, content.number() == number ? content : message[number], tensors, model);
  }
  return stored;
}

TensorPtr constant_tensor(const Attribute& attribute) {
  const Datum& value = attribute.value;
  if (const auto* tensor = value.get<TensorPtr>()) return *tensor;

  Tensor tensor;
  size_t count = 0;
  if (attribute.name.starts_with("value_int")) {
    const Ints numbers = value.as_ints();
    count = numbers.size();
    tensor.type = ElementType::kInt64;
    tensor.bytes = range_of(std::as_bytes(std::span(numbers)));
  } else if (attribute.name.starts_with("value_float")) {
    const Floats wide = value.as_floats();
    const std::vector<float> numbers(wide.begin(), wide.end());
    count = numbers.size();
    tensor.type = ElementType::kFloat32;
    tensor.bytes = range_of(std::as_bytes(std::span(numbers)));
  } else if (attribute.name.starts_with("value_string")) {
    std::vector<std::string> strings;
    for (const Datum& item : value.get<List>() ? value.items() : std::span(&value, 1)) {
      strings.emplace_back(item.as_text());
    }
    count = strings.size();
    tensor.type = ElementType::kString;
    tensor.decoder = string_list_decoder(std::move(strings));
  } else {
    return nullptr;
  }
  if (attribute.name.ends_with('s') || count != 1) tensor.dims = {static_cast<int64_t>(count)};
  return seal(std::move(tensor));
}

void add_attribute_constants(Node& node, GraphBuilder& graph) {
  for (const Attribute& attribute : node.attributes) {
    const auto* tensor = attribute.value.get<TensorPtr>();
    if (!tensor || element_count((*tensor)->dims) <= 1U) continue;
    const std::string name = cat(node.name.empty() ? node.type : node.name, ".", attribute.name);
    node.inputs.push_back(
        {.name = attribute.name, .values = {graph.add_constant(name, *tensor)}, .implicit = true});
  }
}

}  // namespace netloupe::onnx
