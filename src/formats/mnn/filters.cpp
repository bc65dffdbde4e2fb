#include "formats/mnn/filters.h"

#include <algorithm>
#include <utility>

#include "formats/mnn/idst.h"

namespace netloupe::mnn {
namespace {

using schema::OpType;

// The attributes give all sizes but the input channels reliably.
struct FilterShape {
  Ints dims;  // The input channels are -1 where the attributes don't settle them.
  size_t input_axis = 1;
  int64_t outputs = 0;
};

// inputCount is 0 in some files, and per group rather than the total in old ones from Caffe.
FilterShape filter_shape(OpType type, int64_t inputs, int64_t outputs, int64_t groups,
                         const Ints& kernel) {
  const bool is_depthwise = type == OpType::ConvolutionDepthwise ||
                            type == OpType::DeconvolutionDepthwise ||
                            type == OpType::DepthwiseConvInt8;
  if (is_depthwise) {
    groups = outputs;
    inputs = outputs;
  } else if (groups > 1 || inputs <= 0) {
    inputs = -1;
  }
  groups = std::max<int64_t>(groups, 1);

  FilterShape shape{.dims = {outputs, inputs < 0 ? -1 : inputs / groups}, .outputs = outputs};
  if (type == OpType::Deconvolution || type == OpType::DeconvolutionDepthwise ||
      type == OpType::ConvTranspose3D) {
    shape.dims = {inputs, outputs / groups};
    shape.input_axis = 0;
  }
  shape.dims.insert(shape.dims.end(), kernel.begin(), kernel.end());
  return shape;
}

FilterShape filter_shape(OpType type, const schema::Convolution2DCommon* common) {
  if (!common) fail("its table has no \"common\" part");
  return filter_shape(type, common->inputCount(), common->outputCount(), common->group(),
                      {common->kernelY(), common->kernelX()});
}

// Data that doesn't fit the attributes stays flat.
Value weight(const Context& context, const schema::Op& op, Tensor tensor, FilterShape shape) {
  const uint64_t count = element_count(tensor.dims).value_or(0);
  if (count > 0) {
    shape.dims[shape.input_axis] = 1;
    const uint64_t per_input = std::max<uint64_t>(1, element_count(shape.dims).value_or(0));
    shape.dims[shape.input_axis] = static_cast<int64_t>(count / per_input);
  }
  if (count == 0 || element_count(shape.dims) == count) {
    tensor.dims = std::move(shape.dims);
  } else {
    context.model.warn(cat("The ", count_text(count), " weights of ",
                           in_quotes(flat::text(op.name())),
                           " don't fit its kernel and channels."));
  }
  return constant("weight", std::move(tensor));
}

// Damaged weights leave the graph readable.
Value idst_weight(const Context& context, const schema::Op& op, const Idst& idst,
                  const FilterShape& shape) {
  Tensor tensor;
  try {
    tensor = idst_tensor(idst, element_count(shape.dims));
  } catch (const Error& error) {
    tensor = {.dims = {-1}, .unavailable = error.what(), .stored_size = idst.buffer.size};
    context.model.warn(cat("The weights of ", in_quotes(flat::text(op.name())),
                           " can't be read: ", error.what(), "."));
  }
  Value value = weight(context, op, std::move(tensor), shape);
  if (value.tensor && value.tensor->unavailable.empty()) {
    value.quantization = channel_quantization(idst, value.tensor->dims[0], context.model.budget());
  }
  return value;
}

Value bias(const Stored& data, ElementType type, int64_t outputs) {
  Tensor tensor = plain_tensor(data, type);
  if (data.size == 0) tensor.dims = {outputs};
  return constant("bias", std::move(tensor));
}

// A filter may come as an input instead. A deconvolution's last input may be its output's shape.
bool takes_weights_as_inputs(const schema::Op& op, bool has_output_shape) {
  return flat::Scalars(op.inputIndexes()).size() > (has_output_shape ? 2 : 1);
}

// The external parts are the buffer, alpha, the bias and the index.
std::pair<Idst, Stored> idst_and_bias(const Context& context, const schema::Op& op,
                                      const schema::Convolution2D& convolution) {
  const schema::IDSTQuan& table = *convolution.quanParameter();
  const bool is_half = table.scaleStorage() == schema::ScaleStorageType::FP16;
  const flat::Scalars alpha = is_half ? flat::Scalars(table.alphaFp16()) : table.alpha();
  const std::vector<Stored> parts =
      parts_of(context, op, convolution.external(),
               {table.buffer(), alpha, convolution.bias(), table.index()});
  return {{table, parts[0], parts[1], parts[3]}, parts[2]};
}

std::vector<Value> volume_weights(const Context& context, const schema::Op& op,
                                  const schema::Convolution3D& convolution) {
  const schema::Convolution3DCommon* common = convolution.common();
  if (!common) fail("its table has no \"common\" part");
  const std::vector<Stored> parts =
      parts_of(context, op, convolution.external(), {convolution.weight(), convolution.bias()});
  if (parts[0].size == 0 && takes_weights_as_inputs(op, common->hasOutputShape())) return {};
  const FilterShape shape = filter_shape(op.type(), common->inputCount(), common->outputCount(),
                                         common->group(), context.image.ints(common->kernels()));
  return {weight(context, op, plain_tensor(parts[0], ElementType::kFloat32), shape),
          bias(parts[1], ElementType::kFloat32, shape.outputs)};
}

std::vector<Value> dense_weights(const Context& context, const schema::Op& op,
                                 const schema::InnerProduct& dense) {
  const flat::Image& image = context.image;
  const int64_t outputs = dense.outputCount();
  const int64_t inputs = outputs > 0 ? dense.weightSize() / outputs : 0;
  const FilterShape shape = filter_shape(op.type(), inputs, outputs, 1, {});
  std::vector<Value> values;
  const schema::IDSTQuan* table = dense.quanParameter();
  if (table && idst_of(image, *table).has_data()) {
    values.push_back(idst_weight(context, op, idst_of(image, *table), shape));
  } else {
    const Stored data = stored(image, dense.weight());
    values.push_back(weight(context, op, plain_tensor(data, ElementType::kFloat32), shape));
  }
  const Stored bias_data = stored(image, dense.bias());
  if (bias_data.size > 0 || dense.biasTerm() != 0) {
    values.push_back(bias(bias_data, ElementType::kFloat32, outputs));
  }
  return values;
}

void set_filter_quantization(Value& value, const schema::QuantizedParam* parameter) {
  if (!parameter) return;
  value.quantization = std::make_shared<const Quantization>(
      Quantization{{parameter->scale()}, {static_cast<double>(parameter->zeroPoint())}});
}

// A depthwise one may give its multiplier as outputCount, so the bias tells the channels.
std::vector<Value> tflite_weights(const Context& context, const schema::Op& op,
                                  const schema::TfQuantizedConv2D& convolution) {
  const Ints declared = filter_shape(op.type(), convolution.common()).dims;
  const int64_t biases = flat::Scalars(convolution.bias()).size();
  const int64_t outputs = biases > 0 ? biases : declared[0];
  const FilterShape shape{.dims = {declared[2], declared[3], declared[1], outputs},
                          .input_axis = 2};
  const Stored data = stored(context.image, convolution.weight());
  std::vector values{weight(context, op, plain_tensor(data, ElementType::kUint8), shape),
                     bias(stored(context.image, convolution.bias()), ElementType::kInt32, outputs)};
  set_filter_quantization(values[0], convolution.filterQuantizedParam());
  set_filter_quantization(values[1], convolution.biasQuantizedParam());
  return values;
}

}  // namespace

std::vector<Value> filter_weights(const Context& context, const schema::Op& op) {
  if (const auto* table = op.main_as_Convolution3D()) return volume_weights(context, op, *table);
  if (const auto* table = op.main_as_InnerProduct()) return dense_weights(context, op, *table);
  if (const auto* table = op.main_as_TfQuantizedConv2D())
    return tflite_weights(context, op, *table);
  const schema::Convolution2D& convolution = *op.main_as_Convolution2D();
  const bool has_output_shape = convolution.common() && convolution.common()->hasOutputShape();
  std::vector<Value> values = convolution_weights(context, op, convolution);
  const bool is_given = takes_weights_as_inputs(op, has_output_shape);
  if (!values[0].tensor && (is_given || op.type() == OpType::Im2Col)) return {};
  return values;
}

std::vector<Value> convolution_weights(const Context& context, const schema::Op& op,
                                       const schema::Convolution2D& convolution) {
  const FilterShape shape = filter_shape(op.type(), convolution.common());
  const schema::QuantizedFloatParam* old_int8 = convolution.symmetricQuan();
  std::vector<Value> values;
  std::vector<Stored> parts;
  if (convolution.quanParameter()) {
    const auto [idst, bias_data] = idst_and_bias(context, op, convolution);
    if (idst.has_data()) values.push_back(idst_weight(context, op, idst, shape));
    parts = {stored(context.image, convolution.weight()), bias_data};
  } else {
    parts =
        parts_of(context, op, convolution.external(), {convolution.weight(), convolution.bias()});
  }

  if (values.empty()) {
    const bool is_int8 = old_int8 && flat::Scalars(old_int8->weight()).size() > 0;
    Tensor tensor =
        is_int8 ? plain_tensor(stored(context.image, old_int8->weight()), ElementType::kInt8)
                : plain_tensor(parts[0], ElementType::kFloat32);
    values.push_back(weight(context, op, std::move(tensor), shape));
  }
  if (old_int8 && flat::Scalars(old_int8->bias()).size() > 0) {
    values.push_back(bias(stored(context.image, old_int8->bias()), ElementType::kInt32, 0));
  } else {
    values.push_back(bias(parts[1], ElementType::kFloat32, shape.outputs));
  }
  return values;
}

void check_weight_file(const Context& context, const schema::Net& net) {
  for (const schema::Op* op : flat::each(net.oplists())) {
    const schema::Convolution2D* convolution = op->main_as_Convolution2D();
    if (!convolution || !convolution->common() || !convolution->quanParameter()) continue;
    const Idst idst = idst_and_bias(context, *op, *convolution).first;
    const auto count = element_count(filter_shape(op->type(), convolution->common()).dims);
    if (!idst.buffer.is_external || !count) continue;
    if (const std::string mismatch = header_mismatch(idst, *count); !mismatch.empty()) {
      context.files.reject(flat::text(op->externalPath()),
                           cat("where the weights of ", in_quotes(flat::text(op->name())),
                               " should be, ", mismatch));
    }
    return;
  }
}

}  // namespace netloupe::mnn
