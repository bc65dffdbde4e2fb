// Core ML's .mlmodel, alone or from inside an .mlpackage.
// https://apple.github.io/coremltools/mlmodel/index.html
#include "formats/coreml/coreml.h"

#include <utility>

#include "formats/coreml/lower.h"
#include "formats/coreml/models.h"

namespace netloupe::coreml {
namespace {

// There is no magic, and ONNX starts alike. But its field 2 is a name rather than a description of
// features, and it has no field of so high a number.
bool recognize(const Range& bytes) {
  proto::File file(bytes);
  bool has_description = false;
  for (const Field& field : file.root().surviving_fields()) {
    if (field.number() >= model_message::kFirstKind) {
      return has_description && field.number() <= model_message::kLastKind &&
             field.wire() == proto::Wire::kBytes;
    }
    if (field.number() == model_message::kDescription) {
      has_description = !field.is_cut() && field.wire() == proto::Wire::kBytes;
    } else if (field.number() != model_message::kVersion &&
               field.number() != model_message::kIsUpdatable) {
      return false;
    }
  }
  return false;
}

// The specification's version is the oldest that can run the model, whichever tool wrote it.
std::string oldest_systems(int64_t version) {
  static constexpr std::string_view kSystems[] = {"iOS 11, macOS 10.13", "iOS 11.2, macOS 10.13.2",
                                                  "iOS 12, macOS 10.14", "iOS 13, macOS 10.15",
                                                  "iOS 14, macOS 11",    "iOS 15, macOS 12",
                                                  "iOS 16, macOS 13",    "iOS 17, macOS 14",
                                                  "iOS 18, macOS 15",    "iOS 26, macOS 26"};
  if (version < 1) return "";
  if (version > std::ssize(kSystems)) return cat("later than ", std::end(kSystems)[-1]);
  return std::string(kSystems[version - 1]);
}

void read_metadata(const Message& message, ModelBuilder& model) {
  Attributes& entries = model.model().metadata;
  for (const auto& [name, field] :
       {std::pair("description", metadata::kDescription), std::pair("version", metadata::kVersion),
        std::pair("author", metadata::kAuthor), std::pair("license", metadata::kLicense)}) {
    if (std::string text = message[field].text(); !text.empty())
      add(entries, name, std::move(text));
  }
  for (const Message& entry : message.each(metadata::kUserDefined)) {
    const std::string key = entry[map_entry::kKey].text();
    const std::string text = entry[map_entry::kValue].text();
    if (key.ends_with("coremltools.version") || key == "coremltoolsVersion") {
      model.set_property("producer", cat("coremltools ", text));
    } else if (key.ends_with("coremltools.source")) {
      model.set_property("source framework", text);
    } else {
      add(entries, key, text);
    }
  }
}

void add_graph(Context& context, const Message& body, const Interface& interface) {
  GraphBuilder& graph = context.model.add_graph(interface.function);
  Scope features(graph);
  for (const Value& input : interface.inputs) graph.graph().inputs.push_back(features.write(input));
  read_model(context, body, interface, features);
  for (const Value& output : interface.outputs) {
    graph.graph().outputs.push_back(features.read(output.name));
  }
}

void read(const Input& input, ModelBuilder& model) {
  proto::File file(input.bytes);
  const Message root = file.root();
  Context context{input.operators, model, {input, model}};
  const Message body = body_of(root);
  model.model().title = cat("Core ML ", kind_name(context, body));

  const int64_t version = root[model_message::kVersion].integer();
  model.set_property("version", version);
  model.set_property("oldest OS", oldest_systems(version));
  if (root[model_message::kIsUpdatable].integer() != 0) model.set_property("updatable", true);
  const Message described = root[model_message::kDescription];
  read_metadata(described[description::kMetadata], model);

  const std::vector<Interface> interfaces = interfaces_of(described);
  if (interfaces.size() > 1 && body.number() != model_message::kProgram) {
    fail("it describes several functions, which only an ML Program can have");
  }
  for (const Interface& interface : interfaces) add_graph(context, body, interface);
}

}  // namespace

const Format kFormat{.name = "coreml", .recognize = recognize, .read = read, .lower = lower};

}  // namespace netloupe::coreml
