#include "scene/face.h"

#include <cmath>
#include <cstdio>
#include <utility>

#include "io/text.h"
#include "scene/font.h"
#include "tensor/reader.h"

namespace netloupe::scene {
namespace {

constexpr size_t kLongestName = 64;
constexpr size_t kLongestCell = 32;
constexpr size_t kLongestSymbol = 17;
constexpr size_t kMostRows = 12;  // Of each kind.

constexpr uint64_t kMostShownIntegers = 6;
// A file up to this size is in memory. In a larger one, each constant could cost a slow read.
constexpr uint64_t kLargestFileWithShownValues = 8 << 20;

constexpr double kPadding = 8;
constexpr double kColumnGap = 12;
constexpr double kTitleHeight = 24;
constexpr double kRowHeight = 14;
constexpr double kBandHeight = 17;
constexpr double kMixHeight = 10;
constexpr double kSectionGap = 3;
constexpr double kLeastWidth = 48;

void add_strip(Face& face, StripKind kind, std::string_view left, std::string_view right = {},
               uint32_t id = kNone) {
  const bool is_centred = kind <= StripKind::kNote || kind == StripKind::kActivation;
  face.strips.push_back({kind, shown_text(left, is_centred ? kLongestName : kLongestCell),
                         shown_text(right, kLongestCell), id});
}

// Adds rows of one kind, and says how many didn't fit.
class Rows {
 public:
  Rows(Face& face, StripKind kind) : face_(face), kind_(kind) {}

  // Counts a row, and says whether to add it.
  bool has_room() { return ++count_ <= kMostRows; }
  void add(std::string_view left, std::string_view right, uint32_t id = kNone) {
    add_strip(face_, kind_, left, right, id);
  }
  void finish() {
    if (count_ <= kMostRows) return;
    add_strip(face_, StripKind::kAttribute, cat("and ", count_text(count_ - kMostRows), " more"));
  }

 private:
  Face& face_;
  StripKind kind_;
  size_t count_ = 0;
};

// Long symbols are shortened one by one, so that no dimension is lost.
std::string short_shape_text(const Shape& shape) {
  const auto is_long = [](const Dim& dim) { return dim.symbol.size() > kLongestSymbol; };
  if (std::ranges::none_of(shape, is_long)) return shape_text(shape);
  Shape shortened;
  for (const Dim& dim : shape)
    shortened.push_back({dim.size, shown_text(dim.symbol, kLongestSymbol)});
  return shape_text(shortened);
}

std::string marked_shape(const Value& value) {
  if (!value.shape) return {};
  return value.inferred ? "~" + short_shape_text(*value.shape) : short_shape_text(*value.shape);
}

// A single number, or a short list of integers such as a shape or axes; else empty.
std::string small_constant_text(const Value& value) {
  if (!value.tensor || value.quantization || value.tensor->dims.size() > 1) return {};
  const Source* file = value.tensor->bytes.source();
  if (file != nullptr && file->size() > kLargestFileWithShownValues) return {};

  std::string text;
  if (is_integer(value.tensor->type)) {
    for (const int64_t number : read_ints(value.tensor, kMostShownIntegers).value_or(Ints{})) {
      text += cat(text.empty() ? "" : ", ", number);
    }
  } else if (is_float(value.tensor->type)) {
    for (const double number : read_floats(value.tensor, 1).value_or(Floats{})) {
      text = rounded_real_text(number, 6);
    }
  }
  return text.size() <= kLongestCell ? text : "";
}

// A shape is in angle brackets, so that a vector of 3 can't be taken for the number 3.
std::string weight_text(const Value& value) {
  std::string numbers = small_constant_text(value);
  if (!numbers.empty() || !value.shape) return numbers;
  return cat(value.inferred ? "~‹" : "‹", shape_text(*value.shape), "›");
}

std::string nodes_text(size_t count) {
  return cat(count_text(count), count == 1 ? " node" : " nodes");
}

void add_weights(Face& face, const Scene& scene, const Node& node) {
  Rows rows(face, StripKind::kWeight);
  for (const Port& port : node.inputs) {
    if (port.implicit) continue;
    for (const ValueId id : port.values) {
      if (!scene.is_row(id) || !rows.has_room()) continue;
      const Value& value = scene.graph->values[id];
      rows.add(port.name.empty() ? value.name : port.name, weight_text(value), id);
    }
  }
  rows.finish();
}

void add_attributes(Face& face, const Node& node) {
  Rows rows(face, StripKind::kAttribute);
  for (const Attribute& attribute : node.attributes) {
    const bool is_in_band =
        node.activations.size() == 1 && attribute.value.as_text() == node.activations[0];
    if (attribute.role != Role::kOrdinary || is_in_band || !rows.has_room()) continue;
    rows.add(attribute.name, datum_text(attribute.value, kLongestCell - 6));
  }
  rows.finish();
}

void add_subgraphs(Face& face, const Scene& scene, const Node& node) {
  Rows rows(face, StripKind::kSubgraph);
  for (const SubgraphLink& link : node.subgraphs) {
    if (link.graph == kNone || !rows.has_room()) continue;
    rows.add(link.role, nodes_text(scene.model->graphs[link.graph].nodes.size()) + " ›",
             link.graph);
  }
  rows.finish();
}

void add_note(Face& face, const Scene& scene, BoxId box) {
  if (scene.notes.empty() || scene.notes[box].empty()) return;
  add_strip(face, StripKind::kNote, scene.notes[box]);
}

void describe_node(Face& face, const Scene& scene, BoxId box) {
  const NodeId id = scene.boxes[box].id;
  const Node& node = scene.graph->nodes[id];
  if (scene.graph->order_only) {
    add_strip(face, StripKind::kTitle, cat(id + 1, ". ", node.title()), node.device);
  } else {
    add_strip(face, StripKind::kTitle, node.title(), node.device);
  }
  if (scene.options.names && !node.name.empty()) add_strip(face, StripKind::kDetail, node.name);
  add_note(face, scene, box);
  if (scene.options.weights) add_weights(face, scene, node);
  if (scene.options.attributes) add_attributes(face, node);
  add_subgraphs(face, scene, node);
  if (!node.activations.empty()) {
    add_strip(face, StripKind::kActivation, join(node.activations, " · "));
  }
}

void describe_terminal(Face& face, const Scene& scene, const Box& box) {
  const Value& value = scene.graph->values[box.id];
  const char* fallback = box.kind == BoxKind::kOutput ? "output" : "input";
  add_strip(face, StripKind::kTitle, value.name.empty() ? fallback : std::string_view(value.name));
  if (!scene.options.shapes) return;
  const std::string detail = cat(value.type_text(), " ", marked_shape(value));
  if (detail != " ") add_strip(face, StripKind::kDetail, trim(detail));
}

void add_cost(Face& face, const char* name, double sum, bool is_partial) {
  if (sum == 0) return;
  add_strip(face, StripKind::kAttribute, name,
            cat(is_partial ? "≥ " : "", rounded_count_text(sum)));
}

void describe_group(Face& face, const Scene& scene, BoxId box) {
  const GroupId id = scene.boxes[box].id;
  const Group& group = scene.groups->groups[id];
  const GroupSummary& summary = scene.summaries[id];
  add_strip(face, StripKind::kTitle, group.title);
  add_strip(face, StripKind::kDetail, nodes_text(group.node_count));
  add_note(face, scene, box);
  add_cost(face, "parameters", summary.parameters, summary.partial_parameters);
  add_cost(face, "MACs", summary.macs, summary.partial_macs);
  add_strip(face, StripKind::kMix, {});
}

void describe_notice(Face& face, const Graph& graph) {
  if (graph.nodes.empty()) {
    add_strip(face, StripKind::kTitle, "This graph has no nodes");
  } else {
    add_strip(face, StripKind::kTitle, "Layers in execution order");
    add_strip(face, StripKind::kDetail, "The file doesn't say how they are connected");
  }
}

// Room at either end of a title, for round ends or an icon.
double side_room(BoxKind kind) {
  switch (kind) {
    case BoxKind::kNode: return kPadding + 2;
    case BoxKind::kGroup:
    case BoxKind::kTab: return kPadding + 16;
    default: return kPadding + 6;
  }
}

double strip_width(const Strip& strip, BoxKind box, double badge_width) {
  if (strip.kind == StripKind::kTitle) {
    return text_width(strip.left, kTitleFont) + badge_width + 2 * side_room(box);
  }
  const bool is_bold = strip.kind == StripKind::kNote || strip.kind == StripKind::kActivation;
  const double left = text_width(strip.left, {kRowFont.size, is_bold});
  if (strip.kind == StripKind::kDetail && box != BoxKind::kGroup) return left + 2 * side_room(box);
  return left + 2 * kPadding +
         (strip.right.empty() ? 0 : kColumnGap + text_width(strip.right, kRowFont));
}

double strip_height(StripKind kind) {
  switch (kind) {
    case StripKind::kTitle: return kTitleHeight;
    case StripKind::kSubgraph:
    case StripKind::kActivation: return kBandHeight;
    case StripKind::kMix: return kMixHeight;
    default: return kRowHeight;
  }
}

bool is_table_row(StripKind kind) {
  return kind == StripKind::kWeight || kind == StripKind::kAttribute;
}

void measure(Face& face, BoxKind box) {
  const std::string& device = face.strips[0].right;
  if (!device.empty()) face.badge_width = std::ceil(text_width(device, kBadgeFont)) + kPadding;

  double width = kLeastWidth;
  double top = 0;
  bool in_table = false;
  for (Strip& strip : face.strips) {
    if (is_table_row(strip.kind) != in_table) top += kSectionGap;
    in_table = is_table_row(strip.kind);
    strip.top = top;
    strip.height = strip_height(strip.kind);
    top += strip.height;
    width = std::max(width, strip_width(strip, box, face.badge_width));
  }
  const bool is_pill = box != BoxKind::kNode && face.strips.back().kind == StripKind::kDetail;
  const bool needs_foot = in_table || is_pill;
  // An even width puts the middle, where edges meet the box, on a whole pixel.
  face.size = {2 * std::ceil(width / 2), top + (needs_foot ? kSectionGap : 0)};
}

}  // namespace

Face face_of(const Scene& scene, BoxId box) {
  const Box& subject = scene.boxes[box];
  Face face;
  face.strips.reserve(4);
  switch (subject.kind) {
    case BoxKind::kNode: describe_node(face, scene, box); break;
    case BoxKind::kGroup: describe_group(face, scene, box); break;
    case BoxKind::kFrame:
    case BoxKind::kTab:
      add_strip(face, StripKind::kTitle, scene.groups->groups[subject.id].title);
      break;
    case BoxKind::kNotice: describe_notice(face, *scene.graph); break;
    default: describe_terminal(face, scene, subject);
  }
  measure(face, subject.kind);
  return face;
}

Size Caption::size() const {
  const int lines = (name.empty() ? 0 : 1) + (shape.empty() ? 0 : 1);
  return {std::ceil(std::max(text_width(name, kRowFont), text_width(shape, kRowFont))),
          lines * kLabelLineHeight};
}

Caption caption_of(const Scene& scene, ValueId value) {
  // An input or an output says it all in its own box.
  if (scene.box_of_value[value] != kNone) return {};
  const Value& subject = scene.graph->values[value];
  Caption caption;
  if (scene.options.names) caption.name = shown_text(subject.name, kLongestName);
  if (scene.options.shapes) caption.shape = shown_text(marked_shape(subject), kLongestName);
  return caption;
}

std::string rounded_real_text(double number, int digits) {
  std::array<char, 32> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "%.*g", digits, number));
  return text.data();
}

std::string rounded_count_text(double count) {
  static constexpr std::array<const char*, 7> kUnits{"", " K", " M", " G", " T", " P", " E"};
  size_t unit = 0;
  for (; count >= 999.5 && unit + 1 < kUnits.size(); ++unit) count /= 1000;
  if (unit == 0 || count >= 99.95) return cat(std::llround(count), kUnits[unit]);
  const int64_t tenths = std::llround(count * 10);
  return cat(tenths / 10, ".", tenths % 10, kUnits[unit]);
}

}  // namespace netloupe::scene
