#include "support/dump.h"

#include <algorithm>
#include <array>

#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::testing {
namespace {

constexpr uint64_t kElementsShown = 16;

class Dumper {
 public:
  std::string dump(const Model& model) {
    line(0, cat(model.format, ": ", model.title));
    attributes(1, model.properties);
    if (!model.metadata.empty()) line(0, "metadata");
    attributes(1, model.metadata);
    for (const std::string& warning : model.warnings) line(0, "warning: " + warning);
    for (const Signature& signature : model.signatures) {
      line(0, cat("signature ", signature.name, " of graph ", signature.graph));
      ports("in", signature.inputs);
      ports("out", signature.outputs);
    }
    for (size_t id = 0; id < model.graphs.size(); ++id) graph(id, model.graphs[id]);
    return text_;
  }

 private:
  void line(size_t depth, const std::string& content) {
    text_ += std::string(2 * depth, ' ') + std::string(trim(printable(content))) + "\n";
  }

  void list(size_t depth, const char* name, const std::vector<std::string>& items) {
    if (!items.empty()) line(depth, cat(name, ": ", join(items, ", ")));
  }

  static std::vector<std::string> references(const char* prefix, const std::vector<uint32_t>& ids) {
    std::vector<std::string> texts;
    texts.reserve(ids.size());
    for (const uint32_t id : ids) texts.push_back(cat(prefix, id));
    return texts;
  }

  void attributes(size_t depth, const Attributes& items) {
    constexpr std::array kRoles{"", " (default)", " (detail)"};
    for (const Attribute& item : items) {
      line(depth, cat(item.name, " = ", datum_text(item.value, 400),
                      kRoles[static_cast<size_t>(item.role)]));
    }
  }

  void ports(const char* direction, const std::vector<Port>& items) {
    for (const Port& port : items) {
      const std::string values = join(references("%", port.values), ", ");
      line(2, cat(direction, " ", port.name, ": ", values.empty() ? "-" : values));
    }
  }

  void elements(const Value& value) {
    try {
      const TensorReader reader(value);
      const auto count = static_cast<size_t>(std::min(reader.count(), kElementsShown));
      list(2, "elements", reader.read_text(0, count, false));
      if (reader.can_dequantize()) list(2, "real", reader.read_text(0, count, true));
    } catch (const Error& error) {
      line(2, cat("no elements: ", error.what()));
    }
  }

  void value(size_t id, const Value& item) {
    std::vector<std::string> facts{item.name,
                                   std::string(item.type_text()),
                                   item.shape ? shape_text(*item.shape) : "",
                                   item.layout,
                                   item.constant ? "constant" : "",
                                   item.captured ? "captured" : "",
                                   item.inferred ? "inferred" : ""};
    std::erase(facts, "");
    line(1, cat("%", id, " ", join(facts, " ")));
    if (const auto& quantization = item.quantization) {
      line(2, cat("scale ", datum_text(quantization->scale), "; zero point ",
                  datum_text(quantization->zero_point),
                  quantization->axis ? cat("; axis ", *quantization->axis) : "",
                  quantization->scheme.empty() ? "" : "; ", quantization->scheme));
    }
    attributes(2, item.properties);
    if (item.labels) list(2, "labels", item.labels->names);
    if (!item.tensor) return;
    line(2, cat(item.tensor->stored_bytes(), " bytes ", item.tensor->encoding));
    elements(item);
  }

  void node(size_t id, const Node& item) {
    line(1,
         cat("#", id, " ", item.domain, item.domain.empty() ? "" : "::", item.type,
             item.label.empty() ? "" : " as ", item.label, " ", in_quotes(item.name),
             item.device.empty() ? "" : " on ", item.device, item.auxiliary ? " auxiliary" : ""));
    ports("in", item.inputs);
    ports("out", item.outputs);
    attributes(2, item.attributes);
    list(2, "activations", item.activations);
    list(2, "source layers", item.source_layers);
    list(2, "after", references("#", item.control_inputs));
    for (const SubgraphLink& link : item.subgraphs) line(2, cat(link.role, ": graph ", link.graph));
  }

  void graph(size_t id, const Graph& item) {
    constexpr std::array kKinds{"", " subgraph", " function"};
    line(0, cat("graph ", id, " ", in_quotes(item.name), kKinds[static_cast<size_t>(item.kind)],
                item.order_only ? " order only" : ""));
    attributes(1, item.properties);
    list(1, "inputs", references("%", item.inputs));
    list(1, "outputs", references("%", item.outputs));
    for (size_t index = 0; index < item.values.size(); ++index) value(index, item.values[index]);
    for (size_t index = 0; index < item.nodes.size(); ++index) node(index, item.nodes[index]);
  }

  std::string text_;
};

}  // namespace

std::string dump(const Model& model) { return Dumper().dump(model); }

}  // namespace netloupe::testing
