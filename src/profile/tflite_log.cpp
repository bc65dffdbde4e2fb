// https://github.com/tensorflow/tensorflow/tree/master/tensorflow/lite/tools/benchmark
#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"
#include "profile/logs.h"

namespace netloupe::profile {
namespace {

// A row ends in: first, avg ms, %, cdf%, mem KB, times called, name. Older ones have a start too.
constexpr size_t kFiguresWithoutStart = 6;
constexpr size_t kAverageFromEnd = 5;

std::optional<double> figure(std::string_view token) {
  if (token.ends_with('%')) token.remove_suffix(1);
  return parse_real(token);
}

std::string_view without_separators(std::string_view text) {
  while (text.starts_with(',')) text.remove_prefix(1);
  text = trim(text);
  while (text.ends_with(',')) text.remove_suffix(1);
  return trim(text);
}

// "[first output, second output]:12"
void read_operator_name(std::string_view name, Entry& entry) {
  entry.name = name;
  const size_t end = name.rfind(']');
  if (!name.starts_with('[') || end == std::string_view::npos) return;
  entry.name = split(name.substr(1, end - 1), ",\t").front();
  if (name.substr(end).starts_with("]:")) entry.index = parse_integer(name.substr(end + 2));
}

// The type may hold spaces and commas, so a row is found by its run of figures.
std::optional<Entry> read_operator_row(std::string_view line, size_t figure_count) {
  std::vector<std::string_view> run;
  for (const std::string_view token : split(line, " \t,")) {
    if (token.empty()) continue;
    if (!figure(token)) {
      run.clear();
      continue;
    }
    run.push_back(token);
    if (run.size() == figure_count) break;
  }
  if (run.size() < figure_count) return std::nullopt;

  Entry entry;
  entry.type = without_separators(line.substr(0, run.front().data() - line.data()));
  read_operator_name(
      without_separators({run.back().data() + run.back().size(), line.data() + line.size()}),
      entry);
  // The average is that of one call.
  const double calls = std::max(1.0, *figure(run.back()));
  const double time = *figure(run[figure_count - kAverageFromEnd]) * 1000 * calls;
  if (!(time >= 0 && time < 1e15)) fail(in_quotes(entry.name), " has the time ", time, " µs");
  entry.time_us = std::round(time * 1000) / 1000;
  return entry;
}

bool is_delegate(const Entry& entry) {
  return !entry.name.starts_with("Delegate/") && lowercase(entry.type).contains("delegate");
}

// Where a delegate's own operators are listed, the row for all of it would count them twice.
void name_devices(std::vector<Entry>& entries, bool has_delegate_section) {
  if (has_delegate_section) std::erase_if(entries, is_delegate);
  for (Entry& entry : entries) {
    entry.device = entry.name.starts_with("Delegate/") || is_delegate(entry) ? "delegate" : "CPU";
  }
}

}  // namespace

std::optional<Profile> read_tflite_benchmark(Lines lines) {
  constexpr std::string_view kSubgraph = "Subgraph (index: ";
  Profile profile{.source = Source::kTflite};
  uint32_t graph = 0;
  size_t figure_count = 0;  // 0 outside the table.
  bool wants_table = true;  // A graph's later tables repeat its first.
  bool has_delegate_section = false;
  for (const std::string_view line : lines) {
    if (line.contains("Profiling Info for")) {
      profile.entries.clear();
      graph = 0;
      wants_table = !line.contains("Initialization");
    } else if (const size_t place = line.find(kSubgraph); place != std::string_view::npos) {
      const std::string_view index = split(line.substr(place + kSubgraph.size()), ",)").front();
      graph = static_cast<uint32_t>(parse_integer(index).value_or(0));
      wants_table = true;
    } else if (line.contains("Delegate internal")) {
      graph = 0;
      wants_table = has_delegate_section = true;
    } else if (line.contains("node type") && line.contains("cdf%") &&
               line.contains("times called")) {
      figure_count = kFiguresWithoutStart + (line.contains("start") ? 1 : 0);
      if (!std::exchange(wants_table, false)) figure_count = 0;
    } else if (figure_count > 0 && !trim(line).empty()) {
      std::optional<Entry> entry = read_operator_row(line, figure_count);
      if (!entry) {
        figure_count = 0;
        continue;
      }
      entry->graph = graph;
      profile.entries.push_back(std::move(*entry));
    }
  }
  if (profile.entries.empty()) return std::nullopt;
  name_devices(profile.entries, has_delegate_section);
  profile.notes.emplace_back("Times are means of the regular runs, without the warm-up.");
  return profile;
}

}  // namespace netloupe::profile
