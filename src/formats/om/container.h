// The IMOD container: a header, then for each model a table of partitions and their data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/builder.h"

namespace netloupe::om {

enum class Family : uint8_t { kAscend, kHiai };

struct Partitions {
  Range definition;  // A ModelDef.
  Range weights;     // As much of them as the file has.
  std::vector<Range> flow_submodels;
};

struct Container {
  Family family = Family::kAscend;
  std::string_view model_type;
  std::string name;
  std::string platform;
  std::string user_text;
  // The first holds every graph. Each later one is a compiled form of one of its subgraphs.
  std::vector<Partitions> models;
};

Container read_container(const Range& file, ModelBuilder& model);

}  // namespace netloupe::om
