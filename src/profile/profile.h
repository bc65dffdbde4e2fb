// What a runtime or a spreadsheet measured, layer by layer, under the names that it uses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/shape.h"

namespace netloupe::profile {

enum class Source : uint8_t {
  kOnnxRuntime,
  kTflite,
  kRknnTimes,
  kRknnToolkit1Times,
  kRknnErrors,
  kTable,
};

// Something other than time that is measured for each entry.
struct Metric {
  std::string title;
  bool least_is_worst = false;
};

struct Entry {
  std::string name;
  std::string type;                            // The runtime's operator, if it says.
  std::string device;                          // Where it ran, if it says.
  std::optional<double> time_us;               // Per run, without what ran inside it.
  std::vector<std::optional<double>> numbers;  // By metric.

  // What some runtimes add, which helps to find the node.
  std::optional<int64_t> index;  // Of the node in its graph.
  uint32_t graph = 0;
  bool is_nested = false;  // It ran inside a loop or a branch.
  std::vector<Ints> input_shapes;
  std::vector<Ints> output_shapes;
};

struct Profile {
  Source source = Source::kTable;
  std::vector<Metric> metrics;
  std::vector<Entry> entries;      // In the order in which they first ran.
  std::vector<std::string> notes;  // Whole sentences on how the figures were taken.
};

}  // namespace netloupe::profile
