// Tencent's ncnn: a graph as text or in binary, and a file of weights with the same stem.
// https://github.com/Tencent/ncnn/wiki/param-and-model-file-structure
#include "formats/ncnn/ncnn.h"

#include <utility>

#include "formats/ncnn/binary_layers.h"
#include "formats/ncnn/graph.h"
#include "formats/ncnn/lower.h"
#include "formats/ncnn/pnnx.h"
#include "formats/ncnn/text_layers.h"

namespace netloupe::ncnn {
namespace {

bool recognize(const Range& file) { return is_text_graph(file) || is_binary_graph(file); }

void read_layers(std::vector<Layer> layers, const Input& input, ModelBuilder& model) {
  for (Layer& layer : layers) add_implied_parameters(layer.node);
  const std::vector<LayerWeights> weights = find_weights(layers, input, model);
  build_graph(std::move(layers), weights, model);
}

void read(const Input& input, ModelBuilder& model) {
  std::string& title = model.model().title;
  if (!is_text_graph(input.bytes)) {
    title = "ncnn, binary";
    read_layers(binary_layers(input.bytes, input.operators, model.budget()), input, model);
    return;
  }
  const std::string text = input.bytes.read_text();
  const TextGraph graph = parse_lines(text, model);
  if (is_pnnx(graph)) {
    title = "pnnx";
    read_pnnx(graph, input, model);
    return;
  }
  title = "ncnn";
  if (!graph.has_magic) {
    title = "ncnn, 2017";
    model.warn("The file has the form of 2017, which ncnn no longer loads.");
  }
  read_layers(text_layers(graph, input.operators), input, model);
}

std::string documentation(const Node& node) {
  constexpr std::string_view kTorch = "https://docs.pytorch.org/docs/stable/generated/";
  const std::string& name = node.schema->name;
  if (name.starts_with("F.")) return cat(kTorch, "torch.nn.functional", name.substr(1), ".html");
  if (name.starts_with("torch.")) return cat(kTorch, name, ".html");
  if (name.starts_with("nn.") || name.starts_with("Tensor.")) {
    return cat(kTorch, "torch.", name, ".html");
  }
  if (!node.schema->number) return "";
  return cat("https://github.com/Tencent/ncnn/blob/master/docs/developer-guide/operators.md#",
             lowercase(name));
}

}  // namespace

const Format kFormat{.name = "ncnn",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::ncnn
