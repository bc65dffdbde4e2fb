// Small models for tests of what comes after reading.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "io/error.h"
#include "model/builder.h"

namespace netloupe::testing {

template <class Stored>
TensorPtr tensor_of(ElementType type, Ints dims, const std::vector<Stored>& stored) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(stored.data());
  return seal({type, std::move(dims), Range(Bytes(bytes, bytes + stored.size() * sizeof(Stored)))});
}

// One graph, wired by names. A node's only output has the node's name.
class Draft {
 public:
  Node& node(const std::string& type, const std::string& name,
             const std::vector<std::string>& inputs = {}) {
    Node node;
    node.type = type;
    node.name = name;
    std::vector<ValueId> ids;
    ids.reserve(inputs.size());
    for (const std::string& input : inputs) ids.push_back(graph_.named(input));
    return graph_.add_node(std::move(node), ids, {graph_.named(name)});
  }

  Value& value(const std::string& name) { return graph_.value(graph_.named(name)); }
  Model finish() { return builder_.finish(); }

 private:
  ModelBuilder builder_{uint64_t{1} << 30};
  GraphBuilder& graph_ = builder_.add_graph("main");
};

inline auto FailsWith(const std::string& part) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(part));
}

}  // namespace netloupe::testing
