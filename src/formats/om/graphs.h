// Reads a GraphDef. Its Data, Const and NetOutput operators become values.
#pragma once

#include <string>
#include <vector>

#include "formats/om/details.h"
#include "formats/om/weights.h"

namespace netloupe::om {

// What a graph gets from the model, or the node, that holds it.
struct Surroundings {
  const OperatorTable& operators;
  proto::Companions& files;
  const Dialect& dialect;
  AttributeSorter& sorter;
  const NameIndex& graphs;  // Those that nodes call by name.
  WeightStore weights;
  std::string device;
  uint32_t depth = 0;
};

class GraphReader {
 public:
  GraphReader(const Surroundings& surroundings, GraphBuilder& graph)
      : around_(surroundings), model_(graph.model()), graph_(graph) {}

  // `output_names` is the model's list of what the user asked for, or null.
  void read(const proto::Message& message, const Datum& output_names);

 private:
  // An input or output of the graph, and its place among them.
  struct End {
    int64_t rank;
    ValueId value;
    std::string name;
  };
  struct ControlEdge {
    std::string from;
    NodeId to;
  };

  void read_operator(const proto::Message& op, bool wants_sources);
  void read_source(const proto::Message& op, const std::string& type);
  void read_outputs(const proto::Message& op);
  void read_node(const proto::Message& op, std::string type);
  void link_subgraphs(const proto::Message& op, const AttributeMap& attributes, Node& node);
  // The data inputs. Control inputs are noted for `node`, unless that is kNone.
  std::vector<ValueId> read_edges(const proto::Message& op, NodeId node);
  void connect_loose_ends();
  void name_outputs(const Datum& output_names);

  const Surroundings& around_;
  ModelBuilder& model_;
  GraphBuilder& graph_;
  NameIndex nodes_;
  std::vector<End> inputs_;
  std::vector<End> outputs_;
  std::vector<ControlEdge> control_edges_;
};

}  // namespace netloupe::om
