#include "formats/lite/metadata.h"

#include <algorithm>
#include <utility>

#include "descriptions_generated.h"
#include "formats/lite/flexbuffer.h"
#include "formats/lite/tensors.h"
#include "formats/reader/zip.h"

namespace netloupe::lite {
namespace {

using flat::each;
using flat::text;
using TensorDescriptions = flatbuffers::Vector<flatbuffers::Offset<descriptions::TensorMetadata>>;

flat::Schema descriptions_schema() { return flat::Schema("descriptions.bfbs"); }

void add_text(Attributes& attributes, std::string_view name, const flatbuffers::String* stored) {
  if (!text(stored).empty()) add(attributes, name, text(stored));
}

void describe_content(const descriptions::Content& content, Attributes& properties) {
  if (const auto* picture = content.properties_as_Image()) {
    const descriptions::ColorSpace space = picture->color_space();
    if (space == descriptions::ColorSpace::RGB) add(properties, "color space", "RGB");
    if (space == descriptions::ColorSpace::GRAYSCALE) add(properties, "color space", "grayscale");
  } else if (const auto* audio = content.properties_as_Audio()) {
    add(properties, "sample rate", audio->sample_rate());
    add(properties, "channels", audio->channels());
  }
}

void describe_value(const flat::Image& image, const descriptions::TensorMetadata& stored,
                    Attributes& properties) {
  add_text(properties, "title", stored.name());
  add_text(properties, "description", stored.description());
  List axes;
  for (const auto* axis : each(stored.dimension_names())) axes.emplace_back(text(axis));
  if (!axes.empty()) add(properties, "axes", std::move(axes));
  if (stored.content()) describe_content(*stored.content(), properties);
  for (const descriptions::ProcessUnit* unit : each(stored.process_units())) {
    if (const auto* normalization = unit->options_as_Normalization()) {
      add(properties, "mean", image.floats(normalization->mean()));
      add(properties, "std", image.floats(normalization->std()));
    }
  }
  for (const descriptions::AssociatedFile* file : each(stored.associated_files())) {
    add_text(properties, "file", file->name());
  }
}

void describe_preprocessing(Value& input) {
  Preprocessing stated{.source = "TFLite metadata",
                       .color_order = std::string(find(input.properties, "color space").as_text()),
                       .mean = find(input.properties, "mean").as_floats(),
                       .deviation = find(input.properties, "std").as_floats()};
  if (stated.color_order.empty() && stated.mean.empty()) return;
  input.preprocessing = std::make_shared<const Preprocessing>(std::move(stated));
}

// A label to a line. With several languages, the first file is the default.
void read_labels(const descriptions::TensorMetadata& stored, std::span<const zip::Entry> appended,
                 Value& output, Budget& budget) {
  constexpr uint64_t kLargestFile = 4 << 20;
  for (const descriptions::AssociatedFile* file : each(stored.associated_files())) {
    if (file->kind() != descriptions::FileKind::AXIS_LABELS &&
        file->kind() != descriptions::FileKind::VALUE_LABELS) {
      continue;
    }
    budget.spend(appended.size());
    const auto entry = std::ranges::find(appended, text(file->name()), &zip::Entry::name);
    if (entry == appended.end() || entry->size > kLargestFile) continue;
    budget.spend(entry->size);
    const std::string content = entry->data().read_text();
    Labels labels{.source = entry->name};
    for (const std::string_view line : split(without_byte_order_mark(content), "\n")) {
      budget.spend(sizeof(std::string));
      labels.names.emplace_back(trim(line));
    }
    while (!labels.names.empty() && labels.names.back().empty()) labels.names.pop_back();
    output.labels = std::make_shared<const Labels>(std::move(labels));
    return;
  }
}

void describe_ends(const flat::Image& image, const TensorDescriptions* stored,
                   const std::vector<ValueId>& ends, Graph& graph) {
  for (uint32_t index = 0; index < each(stored).size() && index < ends.size(); ++index) {
    describe_value(image, *stored->Get(index), graph.values[ends[index]].properties);
  }
}

void read_descriptions(const Range& bytes, std::span<const zip::Entry> appended,
                       ModelBuilder& model) {
  const flat::Image image(bytes, descriptions_schema(), model.budget());
  const auto& root = image.root<descriptions::ModelMetadata>();
  Attributes& metadata = model.model().metadata;
  add_text(metadata, "name", root.name());
  add_text(metadata, "description", root.description());
  add_text(metadata, "version", root.version());
  add_text(metadata, "author", root.author());
  add_text(metadata, "license", root.license());
  for (GraphId id = 0; id < std::min(each(root.subgraphs()).size(), model.graph_count()); ++id) {
    const descriptions::SubGraphMetadata& stored = *root.subgraphs()->Get(id);
    Graph& graph = model.graph(id).graph();
    add_text(graph.properties, "title", stored.name());
    add_text(graph.properties, "description", stored.description());
    describe_ends(image, stored.inputs(), graph.inputs, graph);
    describe_ends(image, stored.outputs(), graph.outputs, graph);
    for (const ValueId input : graph.inputs) describe_preprocessing(graph.values[input]);
    const auto& outputs = each(stored.outputs());
    for (uint32_t index = 0; index < outputs.size() && index < graph.outputs.size(); ++index) {
      read_labels(*outputs.Get(index), appended, graph.values[graph.outputs[index]],
                  model.budget());
    }
  }
}

void read_conversion(const Range& bytes, ModelBuilder& model) {
  const flat::Image image(bytes, descriptions_schema(), model.budget(),
                          {.root = "ConversionMetadata"});
  const auto* environment = image.root<descriptions::ConversionMetadata>().environment();
  if (!environment || text(environment->tensorflow_version()).empty()) return;
  model.set_property("producer", cat("TensorFlow ", text(environment->tensorflow_version())));
}

void read_entry(const File& file, std::string_view name, uint32_t buffer,
                std::span<const zip::Entry> appended) {
  Tensor data;
  locate_buffer(file, buffer, data);
  if (data.bytes.empty()) return;
  ModelBuilder& model = file.model;
  if (name == "TFLITE_METADATA" && data.bytes.has_bytes_at(4, "M001")) {
    read_descriptions(data.bytes, appended, model);
    return;
  }
  if (name == "CONVERSION_METADATA") read_conversion(data.bytes, model);
  Datum content = text_or_bytes(data.bytes, model.budget());
  if (name == "min_runtime_version") {
    model.set_property("minimum runtime", std::move(content));
    return;
  }
  const bool is_all_zeros = content.get<std::string>() && content.as_text().empty();
  model.budget().spend(sizeof(Attribute));
  add(model.model().metadata, name, is_all_zeros ? Datum(data.bytes) : std::move(content));
}

// Label files come as a zip archive after the model, whose offsets count from the model's start.
std::vector<zip::Entry> appended_files(const Range& file) {
  constexpr uint64_t kEndRecordSize = 22;
  if (file.size() < kEndRecordSize) return {};
  if (!file.has_bytes_at(file.size() - kEndRecordSize, "PK\5\6")) return {};
  return zip::entries(file);
}

void list_appended_files(std::span<const zip::Entry> appended, ModelBuilder& model) {
  Attributes files;
  for (const zip::Entry& entry : appended) {
    model.budget().spend(sizeof(Attribute) + entry.name.size());
    add(files, entry.name, byte_size_text(entry.size));
  }
  if (!files.empty()) add(model.model().metadata, "appended files", std::move(files));
}

}  // namespace

void read_metadata(const File& file) {
  std::vector<zip::Entry> appended;
  try {
    appended = appended_files(file.input.bytes);
  } catch (const Error& error) {
    warn_of_damaged_metadata(file.model, "appended files", error);
  }
  for (const schema::Metadata* entry : each(file.root().metadata())) {
    try {
      read_entry(file, text(entry->name()), entry->buffer(), appended);
    } catch (const Error& error) {
      warn_of_damaged_metadata(file.model, text(entry->name()), error);
    }
  }
  list_appended_files(appended, file.model);
}

void warn_of_damaged_metadata(ModelBuilder& model, std::string_view name, const Error& error) {
  model.budget().spend(0);  // Running out of it is no mere damage.
  model.warn(cat("The metadata ", in_quotes(name), " can't be read: ", error.what(), "."));
}

}  // namespace netloupe::lite
