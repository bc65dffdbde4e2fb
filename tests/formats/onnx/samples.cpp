// A model for each corner of the format.
#include "formats/onnx/writer.h"

namespace netloupe::testing::onnx {
namespace {

// Scale(x) = x * factor, where the factor is the caller's attribute.
std::string scale_function() {
  const std::string forwarded = attribute("value_float", 1, bytes(21, "factor"));
  return bytes(25, bytes(1, "Scale") + bytes(4, "operand") + bytes(5, "scaled") +
                       bytes(6, "factor") +
                       bytes(7, node_message("Constant", "factor", {}, {"k"}, forwarded)) +
                       bytes(7, node_message("Mul", "multiply", {"operand", "k"}, {"scaled"})) +
                       bytes(9, opset("", 17)) + bytes(10, "local"));
}

Files branches() {
  const std::string vector = tensor_type(kFloat, {-1, 3});
  const auto scale = [](const std::string& name, const std::string& from, const std::string& to) {
    return node("Scale", name, {from}, {to},
                attribute("factor", 1, real(2, 2)) + bytes(7, "local"));
  };
  // Both branches call their result "r".
  const std::string then_branch =
      node("Add", "shift", {"active", "offset"}, {"r"}) + bytes(2, "shifted") + output("r");
  const std::string else_branch =
      scale("double", "active", "r") + bytes(2, "doubled") + output("r");
  const std::string graph = node("Relu", "activate", {"x"}, {"active"}) +
                            node("If", "choose", {"condition"}, {"chosen"},
                                 graph_attribute("then_branch", then_branch) +
                                     graph_attribute("else_branch", else_branch)) +
                            scale("finish", "chosen", "y") + bytes(2, "branches") +
                            initializer("offset", kFloat, {3}, raw_floats({1, 2, 3})) +
                            input("x", vector) + input("condition", tensor_type(kBool, {})) +
                            output("y", vector);
  return {{"branches.onnx", model(graph, bytes(8, opset("local", 1)) + scale_function())}};
}

Files external_data() {
  const std::string graph =
      node("MatMul", "project", {"x", "weight"}, {"projected"}) +
      node("Add", "shift", {"projected", "bias"}, {"y"}) + bytes(2, "external") +
      initializer("weight", kFloat, {3, 2}, external("external.onnx.data", "0", "24")) +
      initializer("bias", kFloat, {2}, external("external.onnx.data", "24", "")) +
      input("x", tensor_type(kFloat, {1, 3})) + output("y", tensor_type(kFloat, {1, 2}));
  return {{"external.onnx", model(graph)},
          {"external.onnx.data", bytes_of<float>({1, 2, 3, 4, 5, 6, -1, -2})}};
}

Files tensors() {
  const auto sparse = [](const std::string& name, const Ints& index_dims, const Ints& indices) {
    return bytes(15, bytes(1, tensor(name, kFloat, {2}, raw_floats({7, 9}))) +
                         bytes(2, tensor("", kInt64, index_dims, packed(7, indices))) +
                         unpacked(3, {2, 3}));
  };
  const auto constant = [](const std::string& name, int64_t type, const std::string& value) {
    return node("Constant", "", {}, {name}, attribute(name, type, value));
  };
  const std::string graph =
      constant("value", 4, bytes(5, tensor("", kFloat, {2}, raw_floats({1, 2})))) +
      constant("value_int", 2, "") + constant("value_ints", 7, packed(8, {INT64_MAX, -1})) +
      constant("value_float", 1, real(2, 0.25F)) + constant("value_floats", 6, real(7, 1.5F)) +
      constant("value_string", 3, bytes(4, "one")) +
      constant("value_strings", 8, each(9, {"a", "b"})) +
      initializer("float32", 1, {2}, bytes(4, bytes_of<float>({1.5, -2}))) +
      initializer("float32 in pieces", 1, {3}, real(4, 1) + bytes(4, bytes_of<float>({2, 3}))) +
      initializer("uint8", 2, {2}, packed(5, {0, 255})) +
      initializer("int8", 3, {2}, packed(5, {-128, 127})) +
      initializer("uint16", 4, {1}, packed(5, {65535})) +
      initializer("int16", 5, {1}, unpacked(5, {-300})) +
      initializer("int32", 6, {1}, packed(5, {INT32_MIN})) +
      initializer("int64", 7, {}, packed(7, {INT64_MIN})) +
      initializer("string", 8, {2}, each(6, {"left", "right"})) +
      initializer("bool", 9, {2}, packed(5, {1, 0})) +
      initializer("float16", 10, {2}, packed(5, {0x3C00, 0xC000})) +
      initializer("float64", 11, {1}, bytes(10, bytes_of<double>({0.1}))) +
      initializer("uint32", 12, {2}, packed(11, {UINT32_MAX, 1})) +
      initializer("uint64", 13, {1}, packed(11, {-1})) +
      initializer("complex64", 14, {1}, real(4, 3) + real(4, 4)) +
      initializer("complex128", 15, {1}, bytes(10, bytes_of<double>({3, -4}))) +
      initializer("bfloat16", 16, {1}, packed(5, {0x3F80})) +
      initializer("e4m3fn", 17, {1}, packed(5, {0x7E})) +
      initializer("e4m3fnuz", 18, {1}, packed(5, {0x7F})) +
      initializer("e5m2", 19, {1}, packed(5, {0x7B})) +
      initializer("e5m2fnuz", 20, {1}, packed(5, {0x40})) +
      initializer("uint4", 21, {3}, packed(5, {0xF1, 0x02})) +
      initializer("int4", 22, {3}, bytes(9, "\xF1\x08")) +
      initializer("e2m1", 23, {2}, packed(5, {0xF1})) +
      initializer("e8m0", 24, {1}, packed(5, {128})) +
      initializer("uint2", 25, {4}, packed(5, {0xE4})) +
      initializer("int2", 26, {5}, packed(5, {0xE4, 1})) +
      initializer("future", 57, {1}, bytes(9, "?")) + initializer("empty", 1, {0, 3}, "") +
      sparse("flat indices", {2}, {1, 5}) + sparse("coordinates", {2, 2}, {0, 1, 1, 2});
  return {{"tensors.onnx", model(graph)}};
}

// IR 3: weights are listed as inputs too. Also unsorted nodes, an omitted operand and nested types.
Files quirks() {
  const std::string sequence =
      bytes(4, bytes(1, bytes(5, integer(1, kInt64) + bytes(2, tensor_type(kFloat, {})))));
  const std::string vague =
      bytes(1, integer(1, kFloat) +
                   bytes(2, each(1, {bytes(2, "?"), integer(1, -1), "", bytes(2, "n+1")})));
  const std::string attributes =
      bytes(5, bytes(1, "untyped") + integer(3, 4)) + attribute("none", 7, "") +
      attribute("kind", 13, bytes(14, tensor_type(kInt64, {2}))) +
      attribute("tables", 9, bytes(10, tensor("", kFloat, {1}, raw_floats({1}))));
  const std::string graph =
      node("Conv", "", {"clipped", "table"}, {"y"}, attributes + bytes(7, "com.example")) +
      node("Clip", "", {"x", "", "limit"}, {"clipped"},
           bytes(6, "A note.") + bytes(7, "ai.onnx") + entry(9, "scope", "top")) +
      initializer("limit", kFloat, {}, raw_floats({6})) + input("limit", tensor_type(kFloat, {})) +
      input("x", vague) + input("table", bytes(9, bytes(1, sequence))) + output("y") +
      bytes(13, bytes(1, "removed") + bytes(2, vague)) + integer(99, 1);
  return {{"quirks.onnx", integer(1, 3) + bytes(7, graph) + bytes(8, opset("ai.onnx", 11)) +
                              entry(14, "author", "netloupe")}};
}

const Sample kBranches("onnx", branches);
const Sample kExternal("onnx", external_data);
const Sample kTensors("onnx", tensors);
const Sample kQuirks("onnx", quirks);

}  // namespace
}  // namespace netloupe::testing::onnx
