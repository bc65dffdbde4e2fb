// ONNX networks with random weights, written a layer at a time.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "analysis/infer.h"
#include "formats/onnx/writer.h"
#include "support/sample.h"

namespace netloupe::testing {

// Each method that adds something returns the name of its value.
class OnnxNetwork {
 public:
  std::string input(const Ints& dims) {
    const std::string name = next_name("input");
    graph_ += onnx::input(name, onnx::tensor_type(onnx::kFloat, dims));
    return name;
  }

  std::string floats(const Ints& dims, const std::vector<float>& numbers) {
    const std::string name = next_name("floats");
    graph_ += onnx::initializer(name, onnx::kFloat, dims, onnx::raw_floats(numbers));
    return name;
  }

  std::string scalar(float number) { return floats({}, {number}); }
  std::string random(const Ints& dims) { return floats(dims, random_numbers(dims)); }

  template <class Stored>
  std::string tensor(int64_t type, const Ints& dims, const std::vector<Stored>& numbers) {
    const std::string name = next_name("tensor");
    graph_ += onnx::initializer(name, type, dims, wire::bytes(9, bytes_of(numbers)));
    return name;
  }

  std::string ints(const Ints& numbers) {
    return tensor(onnx::kInt64, {std::ssize(numbers)}, numbers);
  }

  // The node has the name of its result, which is `name` if that is given.
  std::string op(const std::string& type, const onnx::Names& inputs,
                 const std::string& attributes = "", std::string name = "") {
    if (name.empty()) name = next_name(type);
    graph_ += onnx::node(type, name, inputs, {name}, attributes);
    return name;
  }

  std::string transpose(const std::string& data, const Ints& order) {
    return op("Transpose", {data}, onnx::ints_attribute("perm", order));
  }

  // Between -1 and 1. Two networks get the same numbers in the same order.
  std::vector<float> random_numbers(const Ints& dims) {
    std::vector<float> numbers(element_count(dims).value_or(0));
    for (float& number : numbers) number = static_cast<float>(generator_() % 20001) / 10000 - 1;
    return numbers;
  }

  // More fields of the graph.
  void append(const std::string& fields) { graph_ += fields; }

  std::string graph(const onnx::Names& outputs) const {
    std::string whole = graph_;
    for (const std::string& name : outputs) whole += onnx::output(name);
    return whole;
  }

  Model finish(const onnx::Names& outputs) const {
    Model model = open({{"network.onnx", onnx::model(graph(outputs))}});
    infer_shapes(model);
    return model;
  }

 private:
  std::string next_name(const std::string& stem) { return cat(stem, "_", count_++); }

  std::string graph_;
  uint32_t count_ = 0;
  std::mt19937 generator_{7};  // NOLINT(bugprone-random-generator-seed): tests must repeat.
};

}  // namespace netloupe::testing
