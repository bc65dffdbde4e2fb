// What a comparison tells the viewer. docs/compare.md explains the words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe::api {

enum class Side : uint8_t { kLeft, kRight };
NETLOUPE_ENUM(Side, "left", "right")

// The last two are for what has no match.
enum class Verdict : uint8_t { kIdentical, kEquivalent, kChanged, kOnlyLeft, kOnlyRight };
NETLOUPE_ENUM(Verdict, "identical", "equivalent", "changed", "onlyLeft", "onlyRight")

struct Change {
  std::string what;  // "strides", "activation", "dtype"
  std::string left, right;
  bool matters = false;  // It changes what is computed, beyond precision, layout and fusion.
  std::string text;      // For people: "strides 1×1 → 2×2".
  NETLOUPE_RECORD(Change, what, left, right, matters, text)
};

struct WeightNoise {
  double snr_db = 0;  // 200 at most, which is also what equal weights get.
  bool exact = false;
  bool fitted = false;  // One side has integers with no scale, so scales were estimated.
  uint32_t worst_channel = 0;
  double worst_channel_snr_db = 0;
  NETLOUPE_RECORD(WeightNoise, snr_db, exact, fitted, worst_channel, worst_channel_snr_db)
};

// One model's part in a row.
struct RowSide {
  GraphId graph = 0;
  std::vector<NodeId> nodes;     // Ascending. Empty for a tensor in a file of weights.
  std::optional<NodeId> main;    // The one to select.
  std::optional<ValueId> value;  // The stored weights, if it has any.
  std::string label;             // "Conv"
  std::string name;
  NETLOUPE_RECORD(RowSide, graph, nodes, main, value, label, name)
};

// A match, or something left over.
struct ComparisonRow {
  uint32_t id = 0;        // Stays the same.
  uint32_t position = 0;  // In the list, whose order changes once weights are compared.
  Verdict verdict = Verdict::kIdentical;
  std::optional<RowSide> left, right;
  bool computes = true;  // False for reshapes and the like, which may be left over.
  std::vector<Change> changes;
  std::optional<WeightNoise> weights;
  NETLOUPE_RECORD(ComparisonRow, id, position, verdict, left, right, computes, changes, weights)
};

struct ComparisonSummary {
  std::string text;  // "25 normalisations folded, weights int8, worst layer 35 dB."
  bool related = true;
  bool passes = true;  // Nothing is changed, and no computing node is left over.
  bool weights_compared = false;
  std::vector<Change> ends;        // Of the inputs and outputs.
  std::vector<std::string> notes;  // What could not be compared, as sentences.
  uint32_t rows = 0;
  uint32_t identical = 0, equivalent = 0, changed = 0;
  uint32_t only_left = 0, only_right = 0;  // Those that compute.
  NETLOUPE_RECORD(ComparisonSummary, text, related, passes, weights_compared, ends, notes, rows,
                  identical, equivalent, changed, only_left, only_right)
};

// A parameter in the terms that all formats share. A side that doesn't tell it has no text.
struct ComparedParameter {
  std::string name, left, right;
  NETLOUPE_RECORD(ComparedParameter, name, left, right)
};

struct WeightWindow {
  uint32_t first_row = 0, rows = 16, first_column = 0, columns = 16;
  NETLOUPE_OPTIONS(WeightWindow, first_row, rows, first_column, columns)
};

// Part of both weights, with a row per output channel: dequantised, with normalisation folded in
// and axes aligned. The numbers are `rows` × `columns`, row by row.
struct ComparedWeights {
  uint64_t total_rows = 0, total_columns = 0;
  uint32_t rows = 0, columns = 0;
  seam::TypedArray<float> left, right, difference;
  seam::TypedArray<float> row_snr_db;  // Of each of these rows, over all its columns.
  NETLOUPE_RECORD(ComparedWeights, total_rows, total_columns, rows, columns, left, right,
                  difference, row_snr_db)
};

}  // namespace netloupe::api
