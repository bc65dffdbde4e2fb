#include "compare/ends.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe::compare {
namespace {

std::string numbers_text(const Floats& numbers) {
  constexpr size_t kMostShown = 4;
  std::vector<std::string> parts;
  for (size_t index = 0; index < std::min(numbers.size(), kMostShown); ++index) {
    parts.push_back(real_text(numbers[index]));
  }
  return join(parts, ",") + (numbers.size() > kMostShown ? ",…" : "");
}

std::string quantization_text(const Value& value) {
  const Quantization* quantization = value.quantization.get();
  if (!quantization) return "none";
  if (quantization->scale.empty()) return quantization->scheme;
  const Floats& zeros = quantization->zero_point;
  return cat("scale ", numbers_text(quantization->scale), ", zero point ",
             zeros.empty() ? "0" : numbers_text(zeros));
}

std::string preprocessing_text(const Value& value) {
  const Preprocessing* steps = value.preprocessing.get();
  if (!steps) return "not stated";
  std::vector<std::string> parts;
  if (!steps->color_order.empty()) parts.push_back(steps->color_order);
  const auto add_unless = [&](std::string_view name, const Floats& numbers, double neutral) {
    if (std::ranges::all_of(numbers, [&](double number) { return number == neutral; })) return;
    parts.push_back(cat(name, " ", numbers_text(numbers)));
  };
  add_unless("mean", steps->mean, 0);
  add_unless("deviation", steps->deviation, 1);
  add_unless("scale", steps->scale, 1);
  add_unless("bias", steps->bias, 0);
  parts.insert(parts.end(), steps->steps.begin(), steps->steps.end());
  if (parts.empty()) return "not stated";
  return join(parts, ", ") + (steps->built_in ? " (built in)" : "");
}

std::string_view end_word(const Layer& end) {
  return end.kind == LayerKind::kInput ? "input" : "output";
}

std::string end_text(const Value& value) {
  return cat(value.type_text(), " ", value.shape ? shape_text(*value.shape) : "?");
}

void compare_end(const Layer& end, const Value& left, const Value& right, Changes& changes) {
  const auto compare = [&](std::string_view what, std::string_view ours, std::string_view theirs) {
    if (ours == theirs || ours.empty() || theirs.empty()) return;
    api::Change change = change_of(what, std::string(ours), std::string(theirs), false);
    change.text = cat(end_word(end), " ", in_quotes(left.name), ": ", change.text);
    changes.push_back(std::move(change));
  };
  compare("name", left.name, right.name);
  compare("dtype", left.type_text(), right.type_text());
  if (left.shape && right.shape)
    compare("shape", shape_text(*left.shape), shape_text(*right.shape));
  compare("layout", left.layout, right.layout);
  compare("quantization", quantization_text(left), quantization_text(right));
  compare("preprocessing", preprocessing_text(left), preprocessing_text(right));
}

}  // namespace

Changes end_changes(const LayerGraph& left, const LayerGraph& right, const Matching& matching) {
  const std::array graphs{&left, &right};
  Changes changes;
  for (const LayerKind kind : {LayerKind::kInput, LayerKind::kOutput}) {
    for (const size_t side : {kLeft, kRight}) {
      for (LayerId id = 0; id < graphs[side]->layers.size(); ++id) {
        const Layer& end = graphs[side]->layers[id];
        if (end.kind != kind) continue;
        const Value& value = graphs[side]->value(end.result);
        const LayerId other = matching.partners[side][id];
        if (other == kNone) {
          api::Change change{std::string(end_word(end)), "none", "none", true};
          (side == kLeft ? change.left : change.right) = value.name;
          change.text = cat(end_word(end), " ", in_quotes(value.name), " (", end_text(value), ") ",
                            side == kLeft ? "dropped" : "added");
          changes.push_back(std::move(change));
        } else if (side == kLeft) {
          compare_end(end, value, right.value(right.layers[other].result), changes);
        }
      }
    }
  }
  return changes;
}

}  // namespace netloupe::compare
