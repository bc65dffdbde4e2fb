// What `netloupe compare` prints. The JSON is public: keys may be added, never changed.
#include <algorithm>
#include <cmath>

#include "compare/comparison.h"
#include "io/text.h"
#include "json/writer.h"
#include "report/text_table.h"

namespace netloupe::compare {
namespace {

using api::Verdict;

// Rows under each heading, unless all are asked for.
constexpr size_t kMostRowsListed = 40;
constexpr size_t kNoisiestListed = 5;

double to_hundredths(double number) { return std::round(number * 100) / 100; }

void write_changes(JsonWriter& json, std::string_view name, const Changes& changes) {
  json.key(name).begin_array();
  for (const api::Change& change : changes) {
    json.begin_object().field("what", change.what);
    json.field("left", change.left).field("right", change.right);
    json.field("matters", change.matters).field("text", change.text).end_object();
  }
  json.end_array();
}

void write_match(JsonWriter& json, const Row& row) {
  const auto& [left, right] = row.parts;
  json.begin_object().field("graphs", std::vector{left.graph, right.graph});
  json.field("left", left.nodes).field("right", right.nodes);
  json.field("left_values", left.values).field("right_values", right.values);
  json.field("verdict", seam::name_of(row.verdict()));
  write_changes(json, "changes", row.changes);
  json.key("weights");
  if (const std::optional<api::WeightNoise>& noise = row.noise) {
    json.begin_object()
        .field("snr_db", to_hundredths(noise->snr_db))
        .field("fitted", noise->fitted);
    json.field("exact", noise->exact).field("worst_channel", noise->worst_channel);
    json.field("worst_channel_snr_db", to_hundredths(noise->worst_channel_snr_db)).end_object();
  } else {
    json.null();
  }
  json.end_object();
}

void write_left_over(JsonWriter& json, const Comparison& comparison, size_t side) {
  const bool lists_tensors =
      is_weight_file(comparison.model(kLeft)) || is_weight_file(comparison.model(kRight));
  json.key(side == kLeft ? "only_left" : "only_right").begin_array();
  for (const Row& row : comparison.rows()) {
    const RowPart& part = row.parts[side];
    if (row.is_match() || !part.exists()) continue;
    const auto write = [&](std::optional<NodeId> node) {
      json.begin_object().field("graph", part.graph).field("node", node);
      if (lists_tensors) json.field("value", part.values.front());
      json.field("computes", row.computes).end_object();
    };
    if (part.nodes.empty()) write(std::nullopt);
    for (const NodeId node : part.nodes) write(node);
  }
  json.end_array();
}

std::string side_text(const std::optional<api::RowSide>& side) {
  constexpr size_t kLongestName = 48;
  if (!side) return "";
  const std::string name = datum_text(side->name, kLongestName);
  return side->main ? cat(side->label, " ", name) : name;
}

std::string noise_text(const api::WeightNoise& noise) {
  if (noise.exact) return "equal weights";
  return cat(decibel_text(noise.snr_db), " dB", noise.fitted ? " (fitted)" : "", ", channel ",
             noise.worst_channel, " at ", decibel_text(noise.worst_channel_snr_db), " dB");
}

std::string details_text(const api::ComparisonRow& row, bool with_harmless_changes) {
  std::vector<std::string> details;
  if (row.weights && row.verdict != Verdict::kChanged) details.push_back(noise_text(*row.weights));
  for (const api::Change& change : row.changes) {
    if (change.matters || with_harmless_changes) details.push_back(change.text);
  }
  return join(details, "; ");
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const std::string_view line : split(lines, "\n")) {
    if (!line.empty()) text += cat("  ", line, "\n");
  }
  return text;
}

}  // namespace

std::string Comparison::json() const {
  const api::ComparisonSummary total = summary();
  JsonWriter json;
  json.begin_object().field("summary", total.text).field("related", total.related);
  json.field("passes", total.passes).field("notes", total.notes);
  write_changes(json, "ends", total.ends);
  json.key("matches").begin_array();
  for (const Row& each : rows_) {
    if (each.is_match()) write_match(json, each);
  }
  json.end_array();
  for (const size_t side : {kLeft, kRight}) write_left_over(json, *this, side);
  return json.end_object().take() + "\n";
}

std::string Comparison::text(bool all) {
  const api::ComparisonSummary total = summary();
  std::string text = printable(total.text) + "\n";
  if (!total.related) return text;
  text += cat(count_text(total.identical), " identical, ", count_text(total.equivalent),
              " equivalent, ", count_text(total.changed), " changed, ", count_text(total.only_left),
              " only left, ", count_text(total.only_right), " only right.\n");
  for (const std::string& note : total.notes) text += note + "\n";
  if (!total.ends.empty()) text += "\nInputs and outputs\n";
  for (const api::Change& change : total.ends) text += cat("  ", printable(change.text), "\n");

  const auto add_section = [&](std::string_view heading, size_t most, bool (*belongs)(const Row&)) {
    TextTable table("lll");
    size_t count = 0;
    for (const uint32_t id : order()) {
      if (!belongs(rows_[id]) || (count++ >= most && !all)) continue;
      const api::ComparisonRow line = row(id);
      table.cell(side_text(line.left)).cell(side_text(line.right)).cell(details_text(line, all));
    }
    if (count > 0 && (all || most > 0)) text += cat("\n", heading, "\n", indented(table.text()));
    if (count > most && !all && most > 0) {
      text += cat("  and ", count_text(count - most), " more (--all lists them)\n");
    }
  };
  add_section("Changed", kMostRowsListed,
              [](const Row& each) { return each.verdict() == Verdict::kChanged; });
  add_section("Only left", kMostRowsListed, [](const Row& each) {
    return each.computes && each.verdict() == Verdict::kOnlyLeft;
  });
  add_section("Only right", kMostRowsListed, [](const Row& each) {
    return each.computes && each.verdict() == Verdict::kOnlyRight;
  });
  add_section("Noisiest weights", kNoisiestListed, [](const Row& each) {
    return each.verdict() == Verdict::kEquivalent && each.noise && !each.noise->exact;
  });
  add_section("Equivalent", 0, [](const Row& each) {
    return each.verdict() == Verdict::kEquivalent && (!each.noise || each.noise->exact);
  });
  return text;
}

}  // namespace netloupe::compare
