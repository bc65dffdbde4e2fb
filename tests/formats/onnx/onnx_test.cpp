#include "formats/onnx/onnx.h"

#include <gmock/gmock.h>

#include <numeric>

#include "formats/onnx/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::onnx {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Model open_graph(const std::string& graph, int64_t version = 17) {
  return open({{"m.onnx", model(graph, "", version)}});
}

const Value& value_named(const Graph& graph, const std::string& name) {
  const auto found = std::ranges::find(graph.values, name, &Value::name);
  if (found == graph.values.end()) fail("no value is called ", name);
  return *found;
}

std::string why_unreadable(const Value& value) {
  try {
    TensorReader(value).read_text(0, element_count(value.tensor->dims).value_or(0), false);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Onnx, CapturesPassThroughEveryLevel) {
  const std::string inner = node("Neg", "", {"w"}, {"r"}) + output("r");
  const std::string middle =
      node("If", "", {"c"}, {"r"}, graph_attribute("then_branch", inner)) + output("r");
  const Model opened = open_graph(
      node("If", "", {"c"}, {"y"}, graph_attribute("then_branch", middle)) +
      initializer("w", kFloat, {1}, raw_floats({3})) + input("c", tensor_type(kBool, {})));
  ASSERT_EQ(opened.graphs.size(), 3);
  EXPECT_THAT(value_named(opened.graphs[0], "w").consumers, ElementsAre(0));
  EXPECT_THAT(value_named(opened.graphs[1], "w").consumers, ElementsAre(0));
  EXPECT_EQ(opened.graphs[0].nodes[0].operands().size(), 1);
  EXPECT_TRUE(value_named(opened.graphs[2], "w").captured);
  EXPECT_EQ(read_floats(value_named(opened.graphs[2], "w").tensor, 1), Floats{3});
  EXPECT_FALSE(value_named(opened.graphs[2], "r").captured);
}

TEST(Onnx, PortsFollowTheOpset) {
  const std::string graph = node("Resize", "", {"a", "b"}, {"y"});
  EXPECT_EQ(open_graph(graph, 10).graphs[0].nodes[0].inputs[1].name, "scales");
  EXPECT_EQ(open_graph(graph, 11).graphs[0].nodes[0].inputs[1].name, "roi");
}

TEST(Onnx, OverloadsAreSeparateFunctionsAndMayCallThemselves) {
  const auto call = [](const std::string& overload) {
    return node_message("F", "", {"x"}, {"y"}, bytes(7, "local") + bytes(8, overload));
  };
  const auto function = [&](const std::string& overload) {
    return bytes(25, bytes(1, "F") + bytes(4, "x") + bytes(7, call("b")) + bytes(10, "local") +
                         bytes(13, overload));
  };
  const Model opened =
      open({{"m.onnx", model(bytes(1, call("a")), function("a") + function("b"))}});
  ASSERT_EQ(opened.graphs.size(), 3);
  EXPECT_EQ(opened.graphs[0].nodes[0].subgraphs[0].graph, 1);
  EXPECT_EQ(opened.graphs[2].nodes[0].subgraphs[0].graph, 2);
}

TEST(Onnx, LinksToTheVendorsPages) {
  const Model opened =
      open_graph(node("Relu", "", {}, {}) + node("Scaler", "", {}, {}, bytes(7, "ai.onnx.ml")));
  EXPECT_EQ(documentation_url(opened, opened.graphs[0].nodes[0]),
            "https://onnx.ai/onnx/operators/onnx__Relu.html");
  EXPECT_EQ(documentation_url(opened, opened.graphs[0].nodes[1]),
            "https://onnx.ai/onnx/operators/onnx_aionnxml_Scaler.html");
}

TEST(Onnx, ReadsAnyStretchOfALongTypedField) {
  Ints numbers(10'000);
  std::iota(numbers.begin(), numbers.end(), -5000);
  const Model opened = open_graph(initializer("w", kInt64, {10'000}, packed(7, numbers)));
  const TensorReader reader(opened.graphs[0].values[0]);
  for (const int64_t first : {9998, 0, 4095, 8192}) {
    EXPECT_THAT(reader.read_text(first, 2, false),
                ElementsAre(cat(first - 5000), cat(first - 4999)));
  }
}

TEST(Onnx, TouchesEachWeightOfAHugeFileOnce) {
  constexpr uint32_t kNodes = 300;
  const auto sparse = std::make_shared<SparseFile>();
  append_chain(*sparse, kNodes, uint64_t{5} << 30);
  const Model opened = read_model("m.onnx", Range(cached_source(sparse)), MemoryFolder({}));
  EXPECT_LE(sparse->read_count(), kNodes + 3);
  const TensorReader last(value_named(opened.graphs[0], "w299"));
  EXPECT_THAT(last.read_text(last.count() - 2, 2, false), ElementsAre("0.5", "42"));
}

TEST(Onnx, IsNotMistakenForOtherProtobufs) {
  const std::string core_ml =
      integer(1, 4) + bytes(2, bytes(1, bytes(1, "image"))) + bytes(500, "layers");
  for (const std::string& other :
       {core_ml, core_ml.substr(0, 8), tensor("t", kFloat, {1}, raw_floats({1})),
        bytes(7, "any text at all"), std::string(64, '\0')}) {
    EXPECT_THAT(refusal({{"m.onnx", other}}), ::testing::Not(HasSubstr("cut short")));
    EXPECT_NE(recognize(Range::of_text(other)), &netloupe::onnx::kFormat);
  }
  // This one is cut short, but it is for Core ML's reader to say so.
  const Format* cut = recognize(Range::of_text(core_ml.substr(0, core_ml.size() - 2)));
  ASSERT_NE(cut, nullptr);
  EXPECT_EQ(cut->name, "coreml");
}

TEST(Onnx, SaysWhereAFileIsCutShort) {
  const std::string whole =
      model(node("Add", "first", {"x", "w"}, {"y"}) +
                initializer("w", kFloat, {50}, raw_floats(std::vector<float>(50))),
            entry(14, "author", "somebody"));
  EXPECT_EQ(
      refusal({{"m.onnx", whole.substr(0, 20)}}),
      "m.onnx: the file is cut short among the nodes: the graph needs 236 bytes, but 5 remain");
  const Model without_weights = open({{"m.onnx", whole.substr(0, 100)}});
  EXPECT_EQ(without_weights.graphs[0].nodes.size(), 1);
  EXPECT_THAT(without_weights.warnings, Contains(HasSubstr("cut short by at least 151 bytes")));
  EXPECT_THAT(open({{"m.onnx", whole.substr(0, whole.size() - 3)}}).warnings,
              Contains(HasSubstr("cut short after its graph")));
  EXPECT_EQ(refusal({{"m.onnx", model_header() + head(6, 100) + "About"}}),
            "m.onnx: the file is cut short before its graph");
}

TEST(Onnx, KeepsTheGraphWithoutItsExternalData) {
  const auto file = [](const std::string& location, const std::string& offset) {
    return File{"m.onnx", model(initializer("w", kFloat, {2}, external(location, offset, "8")))};
  };
  const Model missing = open({file("w.bin", "0")});
  EXPECT_THAT(missing.missing_files, ElementsAre("w.bin"));
  EXPECT_EQ(missing.graphs[0].values[0].tensor->stored_bytes(), 8);
  EXPECT_EQ(why_unreadable(missing.graphs[0].values[0]), "the file \"w.bin\" is missing");
  EXPECT_THAT(open({file("w.bin", "5000000000"), {"w.bin", "12345678"}}).warnings,
              ElementsAre(HasSubstr("is cut short or belongs to another model")));
  EXPECT_THAT(open({file("../w.bin", "0"), {"../w.bin", "12345678"}}).warnings,
              ElementsAre(HasSubstr("outside the model's folder")));
  EXPECT_EQ(refusal({file("w.bin", "-1")}),
            "m.onnx: an initializer: its external offset is \"-1\", not a number of bytes");
}

TEST(Onnx, ShowsNoValuesForDamagedTensors) {
  const auto why = [](const std::string& graph) {
    return why_unreadable(open_graph(graph).graphs[0].values[0]);
  };
  const auto sparse = [](const Ints& indices) {
    return bytes(15, bytes(1, tensor("s", kFloat, {2}, raw_floats({1, 2}))) +
                         bytes(2, tensor("", kInt64, {std::ssize(indices)}, packed(7, indices))) +
                         unpacked(3, {4}));
  };
  EXPECT_EQ(why(initializer("w", kFloat, {2}, raw_floats({1}))),
            "its shape needs 8 bytes, but the file has 4");
  EXPECT_EQ(why(initializer("w", kInt64, {2}, packed(7, {-1}))),
            "its data ends after 1 entries, too few for its shape");
  EXPECT_EQ(why(sparse({0, 4})), "an index is 4, but there are only 4 places");
  EXPECT_EQ(why(sparse({2, 1})), "its sparse indices don't ascend, as ONNX requires");
  EXPECT_THAT(why(sparse({1})), HasSubstr("don't match its 2 values"));
}

TEST(Onnx, NamesThePlaceOfDamage) {
  EXPECT_THAT(open_graph(node("Relu", "", {"nowhere"}, {"y"})).warnings,
              ElementsAre("Nothing in graph \"main\" defines the value \"nowhere\"."));
  EXPECT_EQ(refusal({{"m.onnx", model(node("Relu", "", {}, {}) + bytes(1, head(4, 9) + "Re"))}}),
            "m.onnx: node 1: the field at byte 0x1a needs 9 bytes, but 2 remain. The file may be "
            "damaged");
}

TEST(Onnx, LimitsNesting) {
  std::string graph;
  std::string type = tensor_type(kFloat, {});
  for (int level = 0; level < 200; ++level) {
    graph = node("If", "", {}, {}, graph_attribute("g", graph));
    type = bytes(4, bytes(1, type));
  }
  EXPECT_THAT(refusal({{"m.onnx", model(graph)}}),
              HasSubstr("limit of 32 levels of nested graphs"));
  EXPECT_THAT(refusal({{"m.onnx", model(input("x", type))}}),
              HasSubstr("limit of 100 levels of nested data"));
}

}  // namespace
}  // namespace netloupe::testing::onnx
