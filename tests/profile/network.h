// Small models to lay profiles over.
#pragma once

#include "document/document.h"
#include "formats/onnx/writer.h"
#include "support/sample.h"

namespace netloupe::testing {

// conv1, relu1, conv2, add, relu2 and pool, on an image of 1×8×4×4. Each has the output NAME_out.
inline std::string residual_block(bool has_node_names = true) {
  using namespace onnx;
  const auto layer = [&](const char* type, const std::string& name, const Names& inputs) {
    return node(type, has_node_names ? name : "", inputs, {name + "_out"});
  };
  return model(layer("Conv", "conv1", {"x", "w"}) + layer("Relu", "relu1", {"conv1_out"}) +
               layer("Conv", "conv2", {"relu1_out", "w"}) +
               layer("Add", "add", {"conv2_out", "x"}) + layer("Relu", "relu2", {"add_out"}) +
               layer("GlobalAveragePool", "pool", {"relu2_out"}) +
               initializer("w", kFloat, {8, 8, 1, 1}, raw_floats(std::vector<float>(64, 1))) +
               input("x", tensor_type(kFloat, {1, 8, 4, 4})) + output("pool_out"));
}

class Profiled {
 public:
  explicit Profiled(const std::string& model)
      : document_("model", Range::of_text(model), MemoryFolder({})) {}

  api::ProfileInfo load(const std::string& profile) {
    const uint32_t job = document_.start_profile("p", Range::of_text(profile));
    for (bool done = false; !done;) done = document_.step_job(job).done;
    return *document_.profile().info();
  }

  // By node, with -1 where there is no figure.
  Floats column(std::string_view key, GraphId graph = 0) {
    Floats numbers;
    for (NodeId node = 0; node < document_.model().graphs[graph].nodes.size(); ++node) {
      const overlay::Cell cell = document_.columns().named(key).cell(graph, node);
      numbers.push_back(cell.amount              ? overlay::as_real(*cell.amount)
                        : cell.category != kNone ? cell.category
                                                 : -1.0);
    }
    return numbers;
  }

  Floats times(const std::string& profile) {
    load(profile);
    return column("timeUs");
  }

  Document& document() { return document_; }

 private:
  Document document_;
};

}  // namespace netloupe::testing
