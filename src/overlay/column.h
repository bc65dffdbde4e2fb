// A column gives every node a number or a category: a cost, a measured time, a verdict. Once it is
// in a document's Columns, it can colour the picture, add up over a folded box, sort the layer
// table and be exported, with no code of its own in any of those.
//
//   columns.set({.key = "timeUs", .title = "Time", .unit = Unit::kMicroseconds,
//                .cell = [times](GraphId graph, NodeId node) { return Cell{times[graph][node]};
//                }});
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/text.h"
#include "model/model.h"
#include "seam/record.h"

namespace netloupe::overlay {

// Whole numbers stay exact.
using Amount = seam::Scalar;

double as_real(const Amount& amount);

struct Cell {
  std::optional<Amount> amount;  // Nothing if it is unknown.
  uint32_t category = kNone;     // An index into Column::categories.
  std::string note;              // Shown on the box in place of the number or the label.
};

struct Category {
  std::string label;
  // "good", "warning", "bad", "neutral" or another of categoryColors in web/src/picture/palette.ts.
  std::string color;
  bool is_noted = true;  // Whether its boxes carry the label. The usual case should not.
};

enum class Unit : uint8_t {
  kNone,  // The column has only categories.
  kCount,
  kBytes,
  kMicroseconds,
  kReal,
};

// What a folded box and a total make of their nodes' amounts.
enum class Aggregate : uint8_t { kSum, kMinimum, kMaximum };

struct Column {
  std::string key;    // "weightBytes", which CSV spells "weight_bytes".
  std::string title;  // "Weight bytes"
  std::string brief;  // For the head of a narrow column, if the title is too long.
  Unit unit = Unit::kNone;
  std::string suffix;                     // Follows a count or a real on a box: "MACs", "dB".
  Aggregate aggregate = Aggregate::kSum;  // With kMinimum, the least amount is the hottest.
  // From the ordinary to the remarkable: a folded box takes the last that any of its nodes has.
  std::vector<Category> categories;
  bool has_css_colors = false;  // Its categories' colours are a page's own, not the palette's.
  // Every node should have an amount, so one without it reads "unknown", and a sum without it "≥".
  // Zero is then nothing to show, and the start of the scale.
  bool covers_all_nodes = false;
  // A layer of the simplified graph goes by its main node, whatever its plumbing has.
  bool ignores_plumbing = false;
  bool is_in_table = true;
  std::function<Cell(GraphId graph, NodeId node)> cell;
};

// The cells of several nodes, taken together.
struct Total {
  Cell cell;
  uint64_t unknown = 0;  // How many of them have no amount.

  void add(const Column& column, Cell other);
};

// Short, with the unit but not the suffix: "1.2 M", "3.5 MiB", "12.5 ms".
std::string amount_text(const Amount& amount, Unit unit);
// With every digit of a count: "1,234,567".
std::string exact_text(const Amount& amount);

// "1.2 M", for a count that is at least 0.
std::string rounded_count_text(double count);

}  // namespace netloupe::overlay
