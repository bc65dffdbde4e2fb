// The tables of Rockchip's toolkits, as their user guides show them.
#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text.h"
#include "profile/logs.h"

namespace netloupe::profile {
namespace {

using Words = std::vector<std::string_view>;

std::optional<double> finite_number(std::string_view word) {
  const std::optional<double> number = parse_real(word);
  return number && std::abs(*number) < 1e15 ? number : std::nullopt;
}

// The runtime's log starts each line with "D RKNN: [05:07:06.566] ".
std::string_view without_log_prefix(std::string_view line) {
  const size_t end = line.find("] ");
  return line.contains("RKNN: [") && end != std::string_view::npos ? line.substr(end + 2) : line;
}

// No cell before the time is ever blank, but later ones are.
class LayerInformation {
 public:
  // Older tables have the columns "DDR Cycles", "NPU Cycles" and "Total Cycles".
  explicit LayerInformation(Words head) {
    std::erase(head, "Cycles");
    const auto place = [&](std::string_view title) {
      return static_cast<size_t>(std::ranges::find(head, title) - head.begin());
    };
    time_ = place("Time(us)");
    target_ = place("Target");
  }

  std::optional<Entry> read(std::string_view line) const {
    const Words cells = words(line);
    if (cells.size() <= std::max(time_, target_) || !parse_integer(cells[0])) return std::nullopt;
    Entry entry{.type = std::string(cells[1]),
                .device = std::string(cells[target_]),
                .time_us = finite_number(cells[time_])};
    if (!(entry.time_us >= 0)) return std::nullopt;
    const auto is_name = [](std::string_view cell) { return cell.contains(':'); };
    const auto name = std::ranges::find_if(cells.begin() + time_, cells.end(), is_name);
    if (name != cells.end()) entry.name = trim(line.substr(name->data() - line.data()));
    return entry;
  }

 private:
  size_t time_;
  size_t target_;
};

// "Layer ID  Name  [Operator  Uid]  Time(us)", where a long name goes on in the next line.
void read_toolkit1_row(std::string_view line, std::vector<Entry>& entries) {
  const Words cells = words(line);
  if (cells.size() == 1 && line.starts_with("    ") && !entries.empty()) {
    entries.back().name += cells.front();
  } else if (cells.size() >= 3 && parse_integer(cells.front()) &&
             finite_number(cells.back()) >= 0) {
    entries.push_back({.name = std::string(cells[1]),
                       .type = std::string(cells.size() > 3 ? cells[2] : ""),
                       .time_us = finite_number(cells.back())});
  }
}

std::vector<Metric> error_metrics(bool has_distances) {
  std::vector<Metric> metrics;
  for (const char* place : {"entire", "single", "entire on device", "single on device"}) {
    metrics.push_back({cat("Cosine, ", place), true});
    if (has_distances) metrics.push_back({cat("Distance, ", place), false});
  }
  return metrics;
}

// "[Relu] name   0.99997 | 4.7572   0.99997 | 4.7572". A fused layer has no figures.
std::optional<Entry> read_error_row(std::string_view line, bool has_distances) {
  const std::string spaced = replaced(line, "|", " | ");
  const Words cells = words(spaced);
  if (cells.size() < 3 || !cells[0].starts_with('[') || !cells[0].ends_with(']')) return {};
  Entry entry{.name = std::string(cells[1]),
              .type = std::string(cells[0].substr(1, cells[0].size() - 2))};
  for (size_t index = 2; index < cells.size(); ++index) {
    if (!has_distances) {
      entry.numbers.push_back(finite_number(cells[index]));
    } else if (cells[index] == "|" && index + 1 < cells.size()) {
      entry.numbers.push_back(finite_number(cells[index - 1]));
      entry.numbers.push_back(finite_number(cells[index + 1]));
    }
  }
  if (entry.numbers.empty() || entry.type == "Input") return std::nullopt;
  return entry;
}

}  // namespace

// Of a log with a table for each run, this takes the last.
std::optional<Profile> read_rknn_times(Lines lines) {
  Profile profile;
  std::optional<LayerInformation> table;
  bool is_toolkit1_table = false;
  for (const std::string_view logged : lines) {
    const std::string_view line = without_log_prefix(logged);
    const Words cells = line.contains("Time(us)") ? words(line) : Words();
    const auto has = [&](std::string_view title) { return std::ranges::contains(cells, title); };
    if (has("ID") && has("Time(us)") && (has("Target") || has("Layer"))) {
      is_toolkit1_table = !has("Target");
      profile = {.source = is_toolkit1_table ? Source::kRknnToolkit1Times : Source::kRknnTimes};
      table.reset();
      if (!is_toolkit1_table) table.emplace(cells);
    } else if (trim(line).starts_with("Total")) {
      table.reset();
      is_toolkit1_table = false;
    } else if (is_toolkit1_table) {
      read_toolkit1_row(line, profile.entries);
    } else if (std::optional<Entry> entry = table ? table->read(line) : std::nullopt) {
      profile.entries.push_back(std::move(*entry));
    }
  }
  if (profile.entries.empty()) return std::nullopt;
  return profile;
}

std::optional<Profile> read_rknn_errors(Lines lines) {
  const auto head = std::ranges::find_if(lines, [](std::string_view line) {
    return trim(line).starts_with("layer_name") && line.contains("_error");
  });
  const Lines rows(head, lines.end());
  const bool has_distances =
      std::ranges::any_of(rows, [](std::string_view line) { return line.contains(" | "); });
  Profile profile{.source = Source::kRknnErrors, .metrics = error_metrics(has_distances)};
  size_t widest = 0;
  for (const std::string_view line : rows) {
    std::optional<Entry> entry = read_error_row(line, has_distances);
    if (!entry) continue;
    widest = std::max(widest, entry->numbers.size());
    profile.entries.push_back(std::move(*entry));
  }
  if (profile.entries.empty()) return std::nullopt;
  profile.metrics.resize(std::min(widest, profile.metrics.size()));
  return profile;
}

}  // namespace netloupe::profile
