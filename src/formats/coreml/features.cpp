#include "formats/coreml/features.h"

#include <algorithm>
#include <utility>

#include "io/limits.h"
#include "io/text.h"

namespace netloupe::coreml {
namespace {

// "1…512", or "1…" without an upper bound.
std::string range_text(const Message& range) {
  const int64_t lower = range[size_range::kLower].integer();
  const int64_t upper = range[size_range::kUpper].integer();
  if (lower == upper) return cat(lower);
  return upper < 0 ? cat(lower, "…") : cat(lower, "…", upper);
}

void add_list(Value& value, std::string_view name, const std::vector<std::string>& items) {
  if (!items.empty()) add(value.properties, name, items);
}

ElementType array_element_type(int64_t number) {
  switch (number) {
    case 0x10010: return ElementType::kFloat16;
    case 0x10020: return ElementType::kFloat32;
    case 0x10040: return ElementType::kFloat64;
    case 0x20008: return ElementType::kInt8;
    case 0x20020: return ElementType::kInt32;
    default: return ElementType::kUnknown;
  }
}

void describe_array(const Message& array, Value& value) {
  value.type = array_element_type(array[array_type::kDataType].integer());
  std::vector<std::string> shapes;
  Ints sizes = array.integers(array_type::kShape);
  for (const Message& shape : array[array_type::kShapes].each(kOnlyField)) {
    if (sizes.empty()) sizes = shape.integers(kOnlyField);
    shapes.push_back(shape_text(shape_of(shape.integers(kOnlyField))));
  }
  if (!sizes.empty()) value.shape = shape_of(sizes);
  add_list(value, "allowed shapes", shapes);

  std::vector<std::string> ranges;
  for (const Message& range : array[array_type::kRange].each(kOnlyField)) {
    ranges.push_back(range_text(range));
  }
  if (!ranges.empty()) add(value.properties, "allowed shapes", join(ranges, " × "));
}

void describe_image(const Message& image, Value& value) {
  enum ColorSpace : uint8_t { kGray = 10, kRgb = 20, kBgr = 30, kGrayHalves = 40 };
  const int64_t space = image[image_type::kColorSpace].integer();
  const bool is_gray = space == kGray || space == kGrayHalves;
  const std::string order = is_gray         ? "grayscale"
                            : space == kRgb ? "RGB"
                            : space == kBgr ? "BGR"
                                            : "";
  const auto size = [&](uint32_t field) {
    return image[field].integer() > 0 ? image[field].integer() : -1;
  };
  const int64_t channels = is_gray ? 1 : order.empty() ? -1 : 3;
  value.type = space == kGrayHalves ? ElementType::kFloat16 : ElementType::kFloat32;
  value.shape = shape_of({1, channels, size(image_type::kHeight), size(image_type::kWidth)});
  value.layout = "NCHW";
  value.preprocessing = std::make_shared<Preprocessing>(
      Preprocessing{.source = "Core ML image feature", .color_order = order, .built_in = true});
  add(value.properties, "feature type", trim(cat(order, " image")));

  std::vector<std::string> sizes;
  for (const Message& allowed : image[image_type::kSizes].each(kOnlyField)) {
    sizes.push_back(cat("width ", allowed[image_type::kWidth].integer(), " and height ",
                        allowed[image_type::kHeight].integer()));
  }
  if (const Message range = image[image_type::kRange]) {
    sizes.push_back(cat("width ", range_text(range[image_type::kWidth]), " and height ",
                        range_text(range[image_type::kHeight])));
  }
  add_list(value, "allowed sizes", sizes);
}

void describe_scalar(ElementType type, Value& value) {
  value.type = type;
  value.shape = Shape();
}

Value describe_feature(const Message& message) {
  Value value;
  value.name = message[feature::kName].text();
  if (std::string text = message[feature::kDescription].text(); !text.empty()) {
    add(value.properties, "description", std::move(text));
  }
  const Message type = message[feature::kType];
  const Message kind = chosen_field(type, 1, feature_type::kIsOptional - 1);
  // In dictionaries and sequences, field 1 stands for integers and the other choice for strings.
  const auto item_type = [&] { return kind[feature_type::kInt64] ? "int64" : "string"; };
  switch (kind.number()) {
    case feature_type::kInt64: describe_scalar(ElementType::kInt64, value); break;
    case feature_type::kDouble: describe_scalar(ElementType::kFloat64, value); break;
    case feature_type::kString: describe_scalar(ElementType::kString, value); break;
    case feature_type::kImage: describe_image(kind, value); break;
    case feature_type::kArray: describe_array(kind, value); break;
    case feature_type::kDictionary:
      value.type_label = cat("dictionary<", item_type(), ", float64>");
      break;
    case feature_type::kSequence: value.type_label = cat("sequence<", item_type(), ">"); break;
    case feature_type::kState:
      describe_array(kind[kOnlyField], value);
      add(value.properties, "variable", true);
      break;
    default: break;
  }
  if (type[feature_type::kIsOptional].integer() != 0) add(value.properties, "optional", true);
  return value;
}

std::vector<Value> describe_features(const Message& message, uint32_t field) {
  std::vector<Value> features;
  for (const Message& feature : message.each(field)) {
    limits::kValues.check(features.size());
    features.push_back(describe_feature(feature));
  }
  return features;
}

}  // namespace

std::vector<Interface> interfaces_of(const Message& model_description) {
  const std::string default_function = model_description[description::kDefaultFunction].text();
  std::vector<Interface> interfaces;
  for (const Message& function : model_description.each(description::kFunctions)) {
    using namespace function_description;
    limits::kGraphs.check(interfaces.size());
    interfaces.push_back({function[kName].text(), describe_features(function, kInput),
                          describe_features(function, kOutput), describe_features(function, kState),
                          function[kPredicted].text(), function[kProbabilities].text()});
    if (interfaces.back().function == default_function) std::swap(interfaces[0], interfaces.back());
  }
  if (interfaces.empty()) {
    using namespace description;
    const Message& whole = model_description;
    interfaces.push_back({"main", describe_features(whole, kInput),
                          describe_features(whole, kOutput), describe_features(whole, kState),
                          whole[kPredicted].text(), whole[kProbabilities].text()});
  }
  return interfaces;
}

void complete_output(Value& value, const Value& feature) {
  if (value.type_text().empty()) {
    value.type = feature.type;
    value.type_label = feature.type_label;
    if (!value.shape) value.shape = feature.shape;
  } else if (value.type_text() != feature.type_text() && !feature.type_text().empty()) {
    set(value.properties, "feature type", feature.type_text());
  }
  for (const Attribute& property : feature.properties) {
    set(value.properties, property.name, property.value);
  }
}

std::shared_ptr<const Labels> class_labels(const Message& model) {
  Labels labels{"Core ML class labels", model[classifier::kTextLabels].texts(kOnlyField)};
  for (const int64_t number : model[classifier::kNumberLabels].integers(kOnlyField)) {
    labels.names.push_back(cat(number));
  }
  return labels.names.empty() ? nullptr : std::make_shared<Labels>(std::move(labels));
}

}  // namespace netloupe::coreml
