// What must hold of any simplified graph, tried on random graphs and on every sample.
#include <gmock/gmock.h>

#include "simplify/simplify.h"
#include "support/network.h"
#include "support/scramble.h"

namespace netloupe::testing {
namespace {

void expect_every_node_once(const Graph& graph, const simplify::SimplifiedGraph& simplified) {
  std::vector<int> counts(graph.nodes.size());
  for (simplify::BoxId id = 0; id < simplified.boxes.size(); ++id) {
    const simplify::Box& box = simplified.boxes[id];
    EXPECT_THAT(box.nodes, ::testing::Contains(box.main));
    for (const NodeId node : box.nodes) {
      ++counts.at(node);
      EXPECT_EQ(simplified.box_of_node.at(node), id);
    }
  }
  EXPECT_THAT(counts, ::testing::Each(1));
}

// No edge leads to an earlier box, so there is no cycle.
void expect_topological_order(const Graph& graph, const simplify::SimplifiedGraph& simplified) {
  const std::vector<simplify::BoxId>& boxes = simplified.box_of_node;
  for (const Value& value : graph.values) {
    if (value.producer == kNone) continue;
    for (const NodeId user : value.consumers) EXPECT_LE(boxes[value.producer], boxes[user]);
  }
  for (NodeId node = 0; node < graph.nodes.size(); ++node) {
    for (const NodeId earlier : graph.nodes[node].control_inputs) {
      EXPECT_LE(boxes[earlier], boxes[node]);
    }
  }
}

// Mostly the operations that fold, wired to recent values, so that patterns arise, overlap and
// leak.
class RandomNetwork : public OnnxNetwork {
 public:
  explicit RandomNetwork(uint32_t seed) : dice_(seed) {}

  Model grow(bool with_cycle) {
    values_ = {input({1, 4, 4, 4}), input({1, 4, 4, 4}), random({4, 1, 1})};
    if (with_cycle) values_.emplace_back("loop");
    for (int count = 0; count < 25; ++count) add_something();
    if (with_cycle) op("Identity", {values_.back()}, "", "loop");
    return finish({values_.back(), any()});
  }

  Model grow_with_values_written_twice() {
    values_ = {input({1, 4, 4, 4}), random({4, 1, 1})};
    for (int count = 0; count < 25; ++count) {
      add_something();
      if (dice_() % 4 == 0) op("Identity", {any()}, "", values_.back());
    }
    return finish({values_.back()});
  }

 private:
  std::string any() {
    const size_t reach = dice_() % 4 == 0 ? values_.size() : std::min<size_t>(values_.size(), 3);
    return values_[values_.size() - 1 - dice_() % reach];
  }

  // Leaves the result open to any later node only now and then.
  std::string inner(std::string value) {
    if (dice_() % 8 == 0) values_.push_back(value);
    return value;
  }

  std::string attention() {
    const std::string query = inner(op("Reshape", {any(), op("Shape", {any()})}));
    const std::string scores = inner(op("MatMul", {query, inner(transpose(any(), {0, 1, 3, 2}))}));
    const std::string mask = dice_() % 2 == 0 ? any() : op("Expand", {any(), op("Shape", {query})});
    const std::string weights = inner(op("Softmax", {inner(op("Add", {scores, mask}))}));
    return op("MatMul", {weights, any()});
  }

  void add_something() {
    const std::string x = any();
    switch (dice_() % 12) {
      case 0:
        values_.push_back(op("Conv", {x, dice_() % 4 == 0 ? any() : random({4, 4, 1, 1})}));
        break;
      case 1: values_.push_back(op("Relu", {x})); break;
      case 2: values_.push_back(op("Identity", {x})); break;
      case 3: values_.push_back(op("Add", {x, any()})); break;
      case 4: values_.push_back(op("Add", {x, op("Identity", {scalar(1)})})); break;
      case 5: values_.push_back(op("Shape", {x})); break;
      case 6: values_.push_back(op("Reshape", {x, any()})); break;
      case 7: values_.push_back(op("Pad", {x, ints({0, 0, 0, 0, 0, 0, 0, 0})})); break;
      case 8: values_.push_back(op("Mul", {x, inner(op("Sigmoid", {x}))})); break;
      case 9:
        values_.push_back(op("QuantizeLinear", {x, dice_() % 4 == 0 ? any() : scalar(1)}));
        break;
      case 10: values_.push_back(op("Neg", {random({4, 1, 1})})); break;
      default: values_.push_back(attention());
    }
  }

  std::mt19937 dice_;
  std::vector<std::string> values_;
};

TEST(SimplifiedGraphs, HoldEveryNodeOnceAndHaveNoCycle) {
  size_t nodes = 0;
  size_t boxes = 0;
  size_t attentions = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = RandomNetwork(seed).grow(false);
    const simplify::SimplifiedGraph simplified = simplify::simplify(model, 0);
    expect_every_node_once(model.graphs[0], simplified);
    expect_topological_order(model.graphs[0], simplified);
    nodes += model.graphs[0].nodes.size();
    boxes += simplified.boxes.size();
    attentions += std::ranges::count(simplified.boxes, "Attention", &simplify::Box::label);
  }
  // The graphs do exercise the folding.
  EXPECT_LT(boxes, nodes * 4 / 5);
  EXPECT_GT(attentions, 20U);
}

TEST(SimplifiedGraphs, HoldEveryNodeOnceWhereTheFileHasACycle) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = RandomNetwork(seed).grow(true);
    expect_every_node_once(model.graphs[0], simplify::simplify(model, 0));
  }
}

TEST(SimplifiedGraphs, HoldEveryNodeOnceWhereValuesAreWrittenTwice) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = RandomNetwork(seed).grow_with_values_written_twice();
    expect_every_node_once(model.graphs[0], simplify::simplify(model, 0));
  }
}

TEST(SimplifiedGraphs, OfEverySampleDoNotDependOnNamesOrOrder) {
  for (const Sample* sample : samples()) {
    const Files files = sample->make();
    SCOPED_TRACE(files.front().name);
    Model model = open(files);
    Model scrambled = open(files);
    scramble(scrambled, 1);
    infer_shapes(model);
    infer_shapes(scrambled);
    for (GraphId id = 0; id < model.graphs.size(); ++id) {
      const simplify::SimplifiedGraph simplified = simplify::simplify(scrambled, id);
      expect_every_node_once(scrambled.graphs[id], simplified);
      expect_topological_order(scrambled.graphs[id], simplified);
      EXPECT_EQ(simplified.boxes.size(), simplify::simplify(model, id).boxes.size());
    }
  }
}

}  // namespace
}  // namespace netloupe::testing
