#include "formats/mnn/weights.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/mnn/decoders.h"
#include "formats/mnn/filters.h"

namespace netloupe::mnn {
namespace {

using schema::OpParameter;

ElementType element_type(schema::DataType type) {
  using enum ElementType;
  // In the order of DataType. Its quantised types are plain integers.
  constexpr std::array kTypes{kUnknown, kFloat32, kFloat64, kInt32,      kUint8,
                              kInt16,   kInt8,    kString,  kComplex64,  kInt64,
                              kBool,    kInt8,    kUint8,   kInt32,      kBfloat16,
                              kInt16,   kUint16,  kUint16,  kComplex128, kFloat16};
  const auto index = static_cast<size_t>(type);
  return index < kTypes.size() ? kTypes[index] : kUnknown;
}

// Converters put a blob's elements into the nearest vector that there is: bools into int32s.
// Only uint8s holds the raw bytes of other types.
Tensor blob_tensor(const Context& context, const schema::Op& op, const schema::Blob& blob) {
  const ElementType declared = element_type(blob.dataType());
  for (const flat::Scalars vector : std::initializer_list<flat::Scalars>{
           blob.float32s(), blob.int32s(), blob.int8s(), blob.int64s()}) {
    if (vector.size() > 0) return plain_tensor(stored(context.image, vector), vector.type);
  }
  Tensor tensor =
      plain_tensor(parts_of(context, op, blob.external(), {blob.uint8s()})[0], declared);
  if (declared == ElementType::kString) {
    std::vector<std::string> strings;
    uint64_t size = 0;
    for (const flatbuffers::String* string : flat::each(blob.strings())) {
      size += strings.emplace_back(flat::text(string)).size();
    }
    context.model.budget().spend(size + strings.size() * sizeof(std::string));
    tensor.stored_size = size;
    tensor.decoder = string_decoder(std::move(strings));
  }
  return tensor;
}

class Collector {
 public:
  Collector(const Context& context, const schema::Op& op) : context_(context), op_(op) {}

  std::vector<Value> collect() {
    switch (op_.main_type()) {
      case OpParameter::Convolution2D:
      case OpParameter::Convolution3D:
      case OpParameter::InnerProduct:
      case OpParameter::TfQuantizedConv2D: return filter_weights(context_, op_);
      case OpParameter::FusedLinearParam: add_fused(table<schema::FusedLinearParam>()); break;
      case OpParameter::RoPEParam:
        add_norm("q_", table<schema::RoPEParam>().q_norm());
        add_norm("k_", table<schema::RoPEParam>().k_norm());
        break;
      case OpParameter::LayerNorm: add_norm("", &table<schema::LayerNorm>()); break;
      case OpParameter::GroupNorm: {
        const auto& norm = table<schema::GroupNorm>();
        add_vectors("", "gamma beta", {norm.gamma(), norm.beta()}, norm.external());
        break;
      }
      case OpParameter::BatchNorm: {
        const auto& norm = table<schema::BatchNorm>();
        add_vectors("", "scale bias mean variance",
                    {norm.slopeData(), norm.biasData(), norm.meanData(), norm.varData()});
        break;
      }
      case OpParameter::Scale: {
        const auto& scale = table<schema::Scale>();
        add_vectors("", "scale bias", {scale.scaleData(), scale.biasData()}, scale.external());
        if (values_.empty()) add_absent_vectors("scale bias", scale.channels());
        break;
      }
      case OpParameter::PRelu:
        add_vectors("", "slope", {table<schema::PRelu>().slope()});
        if (values_.empty()) add_absent_vectors("slope", table<schema::PRelu>().slopeCount());
        break;
      case OpParameter::Normalize:
        add_vectors("", "scale", {table<schema::Normalize>().scale()});
        break;
      case OpParameter::MatMul:
        add_vectors("", "weight bias",
                    {table<schema::MatMul>().weight(), table<schema::MatMul>().bias()});
        break;
      case OpParameter::QuantizedBiasAdd:
        add_vectors("", "bias", {table<schema::QuantizedBiasAdd>().bias()});
        break;
      case OpParameter::LSTM:
      case OpParameter::RNNParam:
      case OpParameter::Proposal:
      case OpParameter::SpaceBatch: add_blobs(); break;
      default: break;
    }
    return std::move(values_);
  }

 private:
  template <class Table>
  const Table& table() const {
    return *static_cast<const Table*>(op_.main());
  }

  void add_vectors(std::string_view prefix, std::string_view names,
                   std::initializer_list<flat::Scalars> vectors,
                   const flatbuffers::Vector<int64_t>* external = nullptr) {
    const std::vector<Stored> parts = parts_of(context_, op_, external, vectors);
    for (size_t index = 0; const std::string_view name : words(names)) {
      const Stored& part = parts[index++];
      if (part.size == 0) continue;
      values_.push_back(constant(cat(prefix, name), plain_tensor(part, vectors.begin()->type)));
    }
  }

  void add_absent_vectors(std::string_view names, int64_t length) {
    if (length <= 0) return;
    for (const std::string_view name : words(names)) {
      values_.push_back(
          constant(std::string(name), {.type = ElementType::kFloat32, .dims = {length}}));
    }
  }

  void add_norm(std::string_view prefix, const schema::LayerNorm* norm) {
    if (norm) add_vectors(prefix, "gamma beta", {norm->gamma(), norm->beta()}, norm->external());
  }

  void add_fused(const schema::FusedLinearParam& fused) {
    for (size_t index = 0; const schema::Convolution2D* convolution : flat::each(fused.convs())) {
      for (Value& value : convolution_weights(context_, op_, *convolution)) {
        value.name += cat(" ", index);
        context_.model.budget().spend(sizeof value);
        values_.push_back(std::move(value));
      }
      ++index;
    }
    add_norm("", fused.ln());
  }

  // In these tables every nested table is a blob.
  void add_blobs() {
    const flat::Schema reflected = context_.image.schema();
    const flat::TableType& type = *reflected.member(reflected.enumeration("OpParameter"),
                                                    static_cast<int64_t>(op_.main_type()));
    for (uint32_t id = 0; id < type.fields()->size(); ++id) {
      for (const reflection::Field* field : *type.fields()) {
        if (flat::id_of(*field) != id || field->type()->base_type() != reflection::Obj) continue;
        const auto* blob =
            table<flatbuffers::Table>().GetPointer<const schema::Blob*>(field->offset());
        if (!blob) continue;
        values_.emplace_back().name = flat::text(field->name());
        read_blob(context_, op_, *blob, values_.back());
      }
    }
  }

  const Context& context_;
  const schema::Op& op_;
  std::vector<Value> values_;
};

}  // namespace

std::vector<Value> weights_of(const Context& context, const schema::Op& op) {
  return op.main() ? Collector(context, op).collect() : std::vector<Value>();
}

bool is_weight_field(std::string_view table, std::string_view field) {
  if (table == "IDSTQuan")
    return field == "buffer" || field.starts_with("alpha") || field == "index";
  if (table == "LSTM") return field.starts_with("weightI") || field == "weightH" || field == "bias";
  if (table == "RNNParam") return field.starts_with("fw") || field.starts_with("bw");
  if (table == "Proposal") return field == "ratios" || field == "scales" || field == "anchors";
  if (table == "BatchNorm" || table == "Scale") return field.ends_with("Data");
  if (table == "PRelu") return field == "slope";
  if (table == "Normalize") return field == "scale";
  if (table == "LayerNorm" || table == "GroupNorm") return field == "gamma" || field == "beta";
  return table == "SpaceBatch" || (table != "LRN" && (field == "weight" || field == "bias"));
}

void read_blob(const Context& context, const schema::Op& op, const schema::Blob& blob,
               Value& value) {
  Tensor tensor = blob_tensor(context, op, blob);
  tensor.dims = context.image.ints(blob.dims());
  value = constant(std::move(value.name), std::move(tensor));
  value.layout = schema::EnumNameMNN_DATA_FORMAT(blob.dataFormat());
  if (value.type == ElementType::kUnknown) set_type(value, blob.dataType(), context.model);
}

void set_type(Value& value, schema::DataType type, ModelBuilder& model) {
  value.type = element_type(type);
  if (value.type != ElementType::kUnknown || type == schema::DataType::DT_INVALID) return;
  if (type == schema::DataType::DT_RESOURCE || type == schema::DataType::DT_VARIANT) {
    value.type_label = type == schema::DataType::DT_RESOURCE ? "resource" : "variant";
    return;
  }
  value.type_label = cat("type ", static_cast<int32_t>(type));
  model.warn(cat("Element ", value.type_label, " is not known."));
}

std::vector<Stored> parts_of(const Context& context, const schema::Op& op,
                             const flatbuffers::Vector<int64_t>* external,
                             std::initializer_list<flat::Scalars> vectors) {
  std::vector<Stored> parts(vectors.size());
  if (external && external->size() > 1) {
    parts = context.files.parts(flat::text(op.externalPath()), context.image.ints(external),
                                vectors.size());
  }
  for (size_t index = 0; const flat::Scalars vector : vectors) {
    if (parts[index].size == 0) parts[index] = stored(context.image, vector);
    ++index;
  }
  return parts;
}

Value constant(std::string name, Tensor tensor) {
  Value value;
  value.name = std::move(name);
  const bool is_weightless =
      tensor.stored_bytes() == 0 && !tensor.decoder && element_count(tensor.dims) != 0;
  set_tensor(value, seal(std::move(tensor)));
  if (is_weightless) value.tensor = nullptr;
  return value;
}

}  // namespace netloupe::mnn
