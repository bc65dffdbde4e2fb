#include "formats/coreml/network.h"

#include <algorithm>
#include <utility>

#include "formats/coreml/layers.h"
#include "formats/coreml/settings.h"

namespace netloupe::coreml {
namespace {

// Before iOS 13 every blob has the axes sequence, batch, C, H and W, and later ones may keep that
// for their inputs. Where no layer counts the axes, netloupe leaves out the batch, which gives the
// four axes that other formats have.
struct BlobAxes {
  bool exact_arrays;
  bool four_axis_images;
  bool without_batch;
};

BlobAxes blob_axes(const Message& message) {
  BlobAxes axes{.exact_arrays = message[network::kArrayMapping].integer() == 1,
                .four_axis_images = message[network::kImageMapping].integer() == 1};
  axes.without_batch = !axes.exact_arrays && !axes.four_axis_images;
  for (const Message& layer : message.each(network::kLayers)) {
    if (chosen_field(layer, layer::kFirstTypeOfAnyRank)) axes.without_batch = false;
  }
  return axes;
}

// The shape in which the layers see a feature; nothing if that is not certain.
std::optional<Shape> blob_shape(const Value& feature, const BlobAxes& axes, const Dim& sequence) {
  const bool is_exact = is_image(feature) ? axes.four_axis_images : axes.exact_arrays;
  if (is_exact || !feature.shape) return feature.shape;
  Shape shape = *feature.shape;
  if (is_image(feature)) shape.erase(shape.begin());
  if (shape.size() == 1) shape.resize(3, Dim{1});
  if (shape.size() != 3) return std::nullopt;
  if (!axes.without_batch) shape.insert(shape.begin(), Dim{1});
  shape.insert(shape.begin(), sequence);
  return shape;
}

void give_blob_shape(Value& value, const Value& feature, std::optional<Shape> shape) {
  if (feature.shape && shape != feature.shape && !is_image(feature)) {
    set(value.properties, "declared shape", shape_text(*feature.shape));
  }
  if (shape && shape->size() != 4) value.layout.clear();
  if (shape) value.shape = std::move(shape);
}

void read_preprocessing(const Message& message, Value& image) {
  Preprocessing steps = *image.preprocessing;
  steps.source = "Core ML preprocessing";
  if (const Message scaler = message[preprocessing::kScaler]) {
    // A scale of 0 is one that was left out.
    const double scale = scaler[scaler::kScale].real();
    steps.scale = {scale == 0 ? 1 : scale};
    steps.bias = {scaler[scaler::kRed].real(), scaler[scaler::kGreen].real(),
                  scaler[scaler::kBlue].real()};
    if (steps.color_order == "BGR") std::swap(steps.bias[0], steps.bias[2]);
    if (steps.color_order == "grayscale") steps.bias = {scaler[scaler::kGray].real()};
  } else if (const Message mean = message[preprocessing::kMeanImage]) {
    steps.steps.emplace_back("subtract a mean image");
    const Range bytes = packed_reals(mean, kOnlyField, ElementType::kFloat32);
    const auto count = static_cast<int64_t>(bytes.size() / sizeof(float));
    Ints dims = sizes_of(image.shape.value_or(Shape())).value_or(Ints());
    if (element_count(dims) != bytes.size() / sizeof(float)) dims = {count};
    set(image.properties, "mean image",
        seal({.type = ElementType::kFloat32, .dims = dims, .bytes = bytes}));
  }
  image.preprocessing = std::make_shared<Preprocessing>(std::move(steps));
}

void prepare_inputs(const Message& message, const Interface& interface, const BlobAxes& axes,
                    Scope& scope) {
  for (const Value& feature : interface.inputs) {
    Value& value = scope.graph().value(scope.read(feature.name));
    // In a pipeline, an earlier network or program has given it a shape of its own.
    if (value.shape == feature.shape)
      give_blob_shape(value, feature, blob_shape(feature, axes, Dim{1}));
  }
  for (const Message& step : message.each(network::kPreprocessing)) {
    std::string name = step[preprocessing::kFeature].text();
    if (name.empty() && !interface.inputs.empty()) name = interface.inputs[0].name;
    const ValueId id = scope.find(name);
    if (id != kNone && is_image(scope.graph().value(id))) {
      read_preprocessing(step, scope.graph().value(id));
    }
  }
}

// No layer computes a classifier's label or its dictionary. They are drawn as coming from the
// layer that computes the probabilities.
void add_classifier_outputs(const Message& message, const Interface& interface, Scope& scope) {
  Graph& graph = scope.graph().graph();
  if (graph.nodes.empty()) return;
  const ValueId blob = scope.find(message[classifier::kProbabilityBlob].text());
  Node* source = &graph.nodes.back();
  for (Node& node : graph.nodes) {
    if (blob != kNone && std::ranges::contains(node.results(), blob)) source = &node;
  }
  for (const Value& feature : interface.outputs) {
    if (feature.name != interface.predicted && feature.name != interface.probabilities) continue;
    if (scope.find(feature.name) == kNone) {
      source->outputs.push_back(
          {.name = feature.name, .values = {scope.write(feature)}, .implicit = true});
    }
  }
  const ValueId labelled =
      scope.find(interface.probabilities.empty() ? interface.predicted : interface.probabilities);
  if (labelled != kNone) graph.values[labelled].labels = class_labels(message);
}

}  // namespace

void read_network(const Context& context, const Message& network, const Interface& interface,
                  Scope& scope) {
  const BlobAxes axes = blob_axes(network);
  prepare_inputs(network, interface, axes, scope);
  read_layers(context, network, interface, !axes.without_batch, scope);
  for (const Value& feature : interface.outputs) {
    const ValueId id = scope.find(feature.name);
    if (id == kNone) continue;
    Value& value = scope.graph().value(id);
    if (!value.shape) give_blob_shape(value, feature, blob_shape(feature, axes, Dim{}));
  }
  if (network.number() == model_message::kNetworkClassifier) {
    add_classifier_outputs(network, interface, scope);
  }
}

}  // namespace netloupe::coreml
