#include <gmock/gmock.h>

#include "formats/om/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::om {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Files file_of(const std::string& operators, const std::string& facts = "") {
  return {{"m.om", imod({}, {{0, graph("main", operators) + facts}})}};
}

TEST(Om, RefusesAnEncryptedModelAsEncrypted) {
  Files files = file_of("");
  files[0].bytes[80] = 1;
  EXPECT_EQ(refusal(files), "m.om: this OM model is encrypted, so its graph can't be read");
}

TEST(Om, AippHasItsOwnFormatsAndDescribesTheInput) {
  const std::string settings =
      entry(2, "aipp_mode", number(1)) + entry(2, "input_format", number(1)) +
      entry(2, "csc_switch", integer(5, 1)) + entry(2, "matrix_r0c2", number(359)) +
      entry(2, "mean_chn_0", number(100)) + entry(2, "min_chn_0", real(4, 0.5F)) +
      entry(2, "var_reci_chn_2", real(4, 0.25F));
  const std::string image = plain(kFloat32, {1, 3, 2, 2});
  const Graph graph =
      open(file_of(op("Data", "x", {}, {image}) +
                   op("Aipp", "a", {"x:0"}, {image}, attribute("aipp", bytes(10, settings)))))
          .graphs[0];
  EXPECT_EQ(graph.nodes[0].attribute("aipp")["input_format"].as_text(), "YUV420SP_U8");
  const Preprocessing& stated = *graph.values[graph.inputs[0]].preprocessing;
  EXPECT_THAT(stated.mean, ElementsAre(100.5, 0, 0));
  EXPECT_THAT(stated.scale, ElementsAre(1, 1, 0.25));
  EXPECT_THAT(stated.steps, ElementsAre("convert to RGB"));
}

TEST(Om, SaysWhereAFileIsCutShort) {
  const std::string weight = constant("w", plain(kFloat32, {2}) + place(0, 8));
  const std::string whole = imod({}, {{0, graph("main", weight)}, {1, bytes_of<float>({1, 2})}});
  EXPECT_EQ(
      refusal({{"m.om", whole.substr(0, 100)}}),
      "m.om: the header at byte 0x0 needs 256 bytes, but 100 remain. The file may be cut short");
  EXPECT_THAT(refusal({{"m.om", whole.substr(0, 330)}}),
              ::testing::MatchesRegex("m.om: the graph at byte 0x138 .* cut short"));
  const Model opened = open({{"m.om", whole.substr(0, whole.size() - 1)}});
  EXPECT_THAT(opened.warnings,
              Contains("The file is cut short after its graph, so weights may be missing."));
  EXPECT_EQ(opened.graphs[0].values[0].tensor->unavailable,
            "it lies past the end of the file's weights");
}

TEST(Om, SaysWhyThereAreNoLayers) {
  EXPECT_THAT(open({{"m.om", imod({}, {{2, "tasks"}})}}).warnings,
              ElementsAre(HasSubstr("holds no graph")));
}

TEST(Om, NamesThePlaceOfABadCode) {
  EXPECT_EQ(
      refusal(file_of(op("Relu", "r", {}, {}, attribute(coded(9), number(1))),
                      fact("attr_name_enum", texts({"a"})))),
      "m.om: graph \"main\": operator 0: an attribute's code is 9, but there are only 1 names");
}

TEST(Om, WarnsOfWhatItDoesNotKnow) {
  const Model opened =
      open(file_of(op("Novel", "n", {"nowhere:0"}, {plain(77, {1})}, bytes(35, "lost"))));
  EXPECT_THAT(opened.warnings, ElementsAre(HasSubstr("type 77"), HasSubstr("\"Novel\""),
                                           HasSubstr("\"lost\""), HasSubstr("\"nowhere:0\"")));
  EXPECT_EQ(opened.graphs[0].nodes.size(), 1);
}

TEST(Om, PortsFollowTheFamily) {
  const auto first_port = [](const std::string& output) {
    return open(file_of(op("Split", "s", {"a:0", "b:0"}, {output})))
        .graphs[0]
        .nodes[0]
        .inputs[0]
        .name;
  };
  EXPECT_EQ(first_port(plain(kFloat32, {1})), "split_dim");
  EXPECT_EQ(first_port(descriptor(kFloat32, {1}, "ND")), "x");
}

TEST(Om, LimitsNesting) {
  std::string nested;
  std::string record;
  for (int level = 0; level < 200; ++level) {
    nested = op("GraphOp", "g", {}, {}, attribute("subgraph", bytes(13, nested)));
    record = bytes(10, entry(2, "inner", record));
  }
  EXPECT_THAT(refusal(file_of(nested)), HasSubstr("limit of 32 levels of nested graphs"));
  EXPECT_THAT(refusal(file_of(op("Relu", "r", {}, {}, attribute("a", record)))),
              HasSubstr("limit of 100 levels of nested data"));
}

TEST(Om, ReadsNoWeightsToOpenAHugeFile) {
  const auto sparse = std::make_shared<SparseFile>();
  append_chain(*sparse, 300, uint64_t{5} << 30);
  const Model opened = read_model("m.om", Range(cached_source(sparse)), MemoryFolder({}));
  EXPECT_LE(sparse->read_count(), 5);
  const Graph& chain = opened.graphs[0];
  const TensorReader last(chain.values[chain.nodes.back().operands()[1]]);
  EXPECT_THAT(last.read_text(last.count() - 2, 2, false), ElementsAre("0.5", "42"));
}

}  // namespace
}  // namespace netloupe::testing::om
