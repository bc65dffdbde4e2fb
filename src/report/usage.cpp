#include "report/usage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "analysis/infer.h"
#include "io/text.h"
#include "report/text_table.h"

namespace netloupe {
namespace {

using StatedText = std::optional<std::string>;

StatedText if_stated(std::string_view text) {
  return text.empty() ? std::nullopt : StatedText(text);
}

StatedText if_stated(const Floats& numbers) {
  return numbers.empty() ? std::nullopt : StatedText(datum_text(numbers, 120));
}

// Asking for the colours of token numbers would only be noise.
bool could_be_image(const Value& value) {
  if (!value.shape || (value.shape->size() != 3 && value.shape->size() != 4)) return false;
  if (is_integer(value.type) && bit_width(value.type) > 16) return false;
  const Shape& shape = *value.shape;
  const auto holds_colors = [&](const Dim& dim) {
    return dim.size == 3 || (shape.size() == 4 && (dim.size == 1 || dim.size == 4));
  };
  return holds_colors(shape.back()) || holds_colors(shape[shape.size() - 3]);
}

// Most files state no layout, but a convolution that takes the input as it is has one.
StatedText inferred_layout(const Model& model, GraphId id, ValueId value) {
  constexpr size_t kLongestChain = 12;
  const Graph& graph = model.graphs[id];
  if (!model.inference || !graph.values[value].shape || graph.values[value].shape->size() != 4)
    return std::nullopt;
  for (size_t step = 0; step < kLongestChain && value != kNone; ++step) {
    if (graph.values[value].consumers.empty()) break;
    const NodeId user = graph.values[value].consumers.front();
    const ops::CanonicalOp& op = canonical_ops(model, id)[user];
    if (op.operand(0) != value || op.op == ops::Op::kChangeLayout) break;
    if (op.op == ops::Op::kConvolution) {
      return cat(op.has_channels_last() ? "NHWC" : "NCHW", ", inferred from its convolution");
    }
    using enum ops::Op;
    const bool keeps_axes = std::ranges::contains(
        std::array{kSame, kElementwise, kIdentity, kConvert, kPad}, op.family());
    const std::vector<ValueId> results = graph.nodes[user].results();
    value = keeps_axes && !results.empty() ? results.front() : kNone;
  }
  return std::nullopt;
}

std::string shifted(std::string_view term, double by) {
  return by == 0 ? std::string(term) : cat(term, by < 0 ? " − " : " + ", std::abs(by));
}

StatedText quantization_formula(const Value& value, bool is_input) {
  const Quantization* quantization = value.quantization.get();
  if (!quantization || quantization->scale.empty()) return std::nullopt;
  if (quantization->scale.size() > 1) {
    return is_input ? "q = round(x / scale[i]) + zero[i]" : "x = scale[i] × (q − zero[i])";
  }
  const double scale = quantization->scale.front();
  const double zero = quantization->zero_point.empty() ? 0 : quantization->zero_point.front();
  if (is_input) return "q = " + shifted(cat("round(x / ", scale, ")"), zero);
  return cat("x = ", scale, " × ", zero == 0 ? "q" : cat("(", shifted("q", -zero), ")"));
}

StatedText preprocessing_formula(const Preprocessing& stated) {
  std::string text = stated.mean.empty() ? "input" : "(input − mean)";
  if (!stated.deviation.empty()) text += " / deviation";
  if (!stated.scale.empty()) text += " × scale";
  if (!stated.bias.empty()) text += " + bias";
  return text == "input" ? std::nullopt : StatedText("x = " + text);
}

void add_preprocessing(const Preprocessing& stated, std::vector<api::UsageFact>& facts) {
  facts.push_back({"Mean", if_stated(stated.mean)});
  if (!stated.deviation.empty()) facts.push_back({"Deviation", if_stated(stated.deviation)});
  if (stated.deviation.empty() || !stated.scale.empty()) {
    facts.push_back({"Scale", if_stated(stated.scale)});
  }
  if (!stated.bias.empty()) facts.push_back({"Bias", if_stated(stated.bias)});

  std::vector<std::string> steps = stated.steps;
  if (const StatedText formula = preprocessing_formula(stated)) steps.push_back(*formula);
  if (!steps.empty()) {
    facts.push_back({stated.built_in ? "Built in" : "Your part", join(steps, "; ")});
  }
  if (!stated.source.empty()) facts.push_back({"Stated in", stated.source});
}

api::Usage input_usage(const Model& model, GraphId graph, ValueId id) {
  const Value& value = model.graphs[graph].values[id];
  api::Usage usage;
  const bool is_image =
      could_be_image(value) || (value.preprocessing && !value.preprocessing->color_order.empty());
  const Preprocessing stated = value.preprocessing ? *value.preprocessing : Preprocessing();
  if (is_image) {
    // A stated one stands beside the shape.
    if (value.layout.empty()) usage.facts.push_back({"Layout", inferred_layout(model, graph, id)});
    usage.facts.push_back({"Colour order", if_stated(stated.color_order)});
  }
  if (is_image || value.preprocessing) add_preprocessing(stated, usage.facts);
  if (value.preprocessing) usage.covered = {"mean", "std", "color space", "channel order"};
  const bool is_narrow = is_integer(value.type) && bit_width(value.type) <= 16;
  if (value.quantization || (is_image && is_narrow && !stated.built_in)) {
    usage.facts.push_back({"Quantisation", quantization_formula(value, true)});
  }
  return usage;
}

api::Usage output_usage(const Value& value) {
  api::Usage usage;
  if (value.quantization)
    usage.facts.push_back({"Quantisation", quantization_formula(value, false)});
  if (const Labels* labels = value.labels.get()) {
    usage.facts.push_back(
        {"Labels", cat(count_text(labels->names.size()), labels->source.empty() ? "" : " from ",
                       labels->source, ": ", datum_text(labels->names, 60))});
    usage.labels = labels->names;
  }
  return usage;
}

}  // namespace

GraphId entry_graph(const Model& model) {
  return model.signatures.size() == 1 ? model.signatures.front().graph : 0;
}

std::vector<api::Usage> usage_of(const Model& model, GraphId graph) {
  const Graph& ends = model.graphs[graph];
  std::vector<api::Usage> usages;
  for (const ValueId id : ends.inputs) usages.push_back(input_usage(model, graph, id));
  for (const ValueId id : ends.outputs) usages.push_back(output_usage(ends.values[id]));
  return usages;
}

std::string usage_text(const api::Usage& usage) {
  TextTable table("ll");
  for (const api::UsageFact& fact : usage.facts) {
    table.cell(cat("  ", fact.name)).cell(fact.text.value_or("not stated"));
  }
  return table.text();
}

}  // namespace netloupe
