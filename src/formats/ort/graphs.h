// Reads a graph, and the graphs nested in its nodes.
#pragma once

#include <vector>

#include "formats/flat/image.h"
#include "formats/reader/format.h"
#include "ort_generated.h"

namespace netloupe::ort {

// What all the graphs of a model share.
struct Context {
  const flat::Image& image;
  const OperatorTable& operators;
  ModelBuilder& model;
  std::vector<GraphId> enclosing_graphs;  // By graph; kNone for the main one.
  NameIndex used_domains;
  size_t fusions = 0;
};

void read_main_graph(const schema::Body& body, Context& context);

}  // namespace netloupe::ort
