// ONNX Runtime's own format: an ONNX graph after optimisation, as a flatbuffer.
// https://onnxruntime.ai/docs/performance/model-optimizations/ort-format-models.html
#include "formats/ort/ort.h"

#include "formats/onnx/lowering.h"
#include "formats/onnx/onnx.h"
#include "formats/onnx/quantization.h"
#include "formats/onnx/usage.h"
#include "formats/ort/graphs.h"

namespace netloupe::ort {
namespace {

bool recognize(const Range& file) { return file.has_bytes_at(4, "ORTM"); }

// The releases that load a version of the format; empty for one that we don't know.
std::string_view loading_releases(int64_t version) {
  switch (version) {
    case 1: return "1.5 to 1.7";
    case 2: return "1.6 and 1.7";
    case 3: return "1.7";
    case 4: return "1.8 to 1.12, and with limits from 1.14";
    case 5: return "1.13 and later";
    case 6: return "1.16 and later";
    default: return "";
  }
}

void read_version(std::string_view version, ModelBuilder& model) {
  model.set_property("version", cat("ORT format ", version));
  const std::string_view releases = loading_releases(parse_integer(version).value_or(0));
  if (releases.empty()) {
    model.warn(cat("Version ", in_quotes(version),
                   " of the format is not known to netloupe, which reads it as version 6."));
  } else {
    model.set_property("loads in", cat("ONNX Runtime ", releases));
  }
}

void read_properties(const schema::Source& source, ModelBuilder& model) {
  model.set_property("ONNX IR version", source.ir_version());
  model.set_property("producer", trim(cat(flat::text(source.producer()), " ",
                                          flat::text(source.producer_version()))));
  model.set_property("domain", flat::text(source.domain()));
  // The runtime writes the largest number where the source had none.
  if (source.version() != 0 && source.version() != INT64_MAX) {
    model.set_property("model version", source.version());
  }
  model.set_property("description", flat::text(source.description()));
  for (const schema::Entry* entry : flat::each(source.metadata())) {
    const std::string_view key = flat::text(entry->key());
    const std::string_view value = flat::text(entry->value());
    model.budget().spend(sizeof(Attribute) + key.size() + value.size());
    add(model.model().metadata, key, value);
  }
}

// The file lists every domain that its runtime knew. Only those in use say anything.
void read_opsets(const schema::Source& source, const Context& context) {
  std::vector<std::string> opsets;
  for (const schema::Opset* opset : flat::each(source.opsets())) {
    const std::string_view domain = flat::text(opset->domain());
    context.model.budget().spend(sizeof(std::string) + domain.size());
    if (context.used_domains.find(domain) == kNone) continue;
    opsets.push_back(cat(domain.empty() ? "ai.onnx" : domain, " ", opset->version()));
  }
  context.model.set_property("opsets", join(opsets, ", "));
}

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "ONNX Runtime";
  const flat::Image image(input.bytes, flat::Schema("ort.bfbs"), model.budget());
  const auto& session = image.root<schema::Session>();
  const schema::Source* source = session.model();
  if (!source || !source->graph()) fail("the file has no graph");
  read_version(flat::text(session.format_version()), model);
  read_properties(*source, model);

  Context context{.image = image, .operators = input.operators, .model = model};
  read_main_graph(*source->graph(), context);
  read_opsets(*source, context);
  if (context.fusions > 0) model.set_property("fusions at load", context.fusions);
  const std::string_view description = flat::text(source->graph_description());
  if (!description.empty()) add(model.graph(0).graph().properties, "description", description);
  onnx::attach_quantization(model, input.bytes);
  onnx::describe_usage(model.model().metadata, model.graph(0).graph());
}

}  // namespace

const Format kFormat{.name = "ort",
                     .recognize = recognize,
                     .read = read,
                     .documentation = onnx::documentation,
                     .lower = onnx::lower};

}  // namespace netloupe::ort
