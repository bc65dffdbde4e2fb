// Files of weights, against each other and against a graph.
#include <cmath>

#include "compare/compared.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

using api::Verdict;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

struct Named {
  std::string name;
  Ints dims;
  std::vector<float> numbers;
};

Model file_of(const char* format, const std::vector<Named>& tensors) {
  ModelBuilder builder(uint64_t{1} << 30);
  GraphBuilder& graph = builder.add_graph("");
  for (const Named& each : tensors) {
    graph.add_constant(each.name, tensor_of(ElementType::kFloat32, each.dims, each.numbers));
  }
  Model model = builder.finish();
  model.format = format;
  infer_shapes(model);
  return model;
}

class FilesOfWeights : public ::testing::Test, protected OnnxNetwork {
 protected:
  Named named(std::string name, const Ints& dims) {
    return {std::move(name), dims, random_numbers(dims)};
  }

  std::vector<Named> base_{named("model.embed_tokens.weight", {20, 16}),
                           named("model.layers.0.self_attn.q_proj.weight", {16, 16}),
                           named("model.layers.0.self_attn.v_proj.weight", {16, 16}),
                           named("model.norm.weight", {16})};
};

TEST_F(FilesOfWeights, AFineTuneShowsWhichTensorsMoved) {
  std::vector<Named> tuned = base_;
  for (float& number : tuned[2].numbers) number *= 1.001F;
  tuned[0] = named(tuned[0].name, {24, 16});
  tuned.push_back(named("classifier.weight", {2, 16}));
  Compared compared(file_of("safetensors", base_), file_of("safetensors", tuned));
  EXPECT_THAT(compared.findings(),
              UnorderedElementsAre("model.embed_tokens.weight: weights' shape",
                                   "model.layers.0.self_attn.v_proj.weight: weights",
                                   "only right: classifier.weight"));
  EXPECT_NEAR(compared.row(base_[2].name).weights->snr_db, 60, 0.1);
  EXPECT_EQ(compared.row(base_[1].name).verdict, Verdict::kIdentical);
}

TEST_F(FilesOfWeights, RenamedTensorsAreFoundByTheirNumbers) {
  std::vector<Named> renamed(base_.rbegin(), base_.rend());
  for (size_t index = 0; index < renamed.size(); ++index) renamed[index].name = cat("t", index);
  Compared compared(file_of("pytorch", base_), file_of("safetensors", renamed));
  EXPECT_THAT(compared.findings(), IsEmpty());
  EXPECT_EQ(compared.row(base_[1].name).right->name, "t2");
}

TEST_F(FilesOfWeights, LlamaCppsNamesAndItsOrderOfAttentionRowsAreAllowedFor) {
  // Two heads of eight rows, each with its halves interleaved.
  const auto interleaved = [](const Named& source, std::string name) {
    Named result{std::move(name), source.dims};
    for (const int row : {0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15}) {
      const auto first = source.numbers.begin() + row * 16;
      result.numbers.insert(result.numbers.end(), first, first + 16);
    }
    return result;
  };
  std::vector<Named> converted = base_;
  converted[0].name = "token_embd.weight";
  converted[1] = interleaved(base_[1], "blk.0.attn_q.weight");
  converted[2].name = "blk.0.attn_v.weight";
  converted[3].name = "output_norm.weight";
  Compared faithful(file_of("safetensors", base_), file_of("gguf", converted));
  EXPECT_THAT(faithful.findings(), IsEmpty());
  EXPECT_TRUE(faithful.row(base_[1].name).weights->exact);

  // Values are not rotated, so their rows must stay where they are.
  converted[2] = interleaved(base_[2], converted[2].name);
  EXPECT_THAT(Compared(file_of("safetensors", base_), file_of("gguf", converted)).findings(),
              ElementsAre(base_[2].name + ": weights"));
}

TEST_F(FilesOfWeights, AStateDictMatchesTheGraphThatWasExportedFromIt) {
  const std::vector<Named> state{named("conv.weight", {4, 3, 3, 3}),
                                 named("bn.weight", {4}),
                                 named("bn.bias", {4}),
                                 named("bn.running_mean", {4}),
                                 {"bn.running_var", {4}, {1, 2, 3, 4}},
                                 {"bn.num_batches_tracked", {}, {100}},
                                 named("fc.weight", {5, 4}),
                                 named("fc.bias", {5})};
  // The exporter folds the normalisation, transposes the dense layer, and keeps no name.
  std::vector<float> filter = state[0].numbers;
  std::vector<float> bias = state[2].numbers;
  for (size_t channel = 0; channel < 4; ++channel) {
    const float factor = state[1].numbers[channel] / std::sqrt(state[4].numbers[channel] + 1e-5F);
    for (float& weight : std::span(filter).subspan(channel * 27, 27)) weight *= factor;
    bias[channel] -= state[3].numbers[channel] * factor;
  }
  std::vector<float> transposed;
  for (size_t index = 0; index < 20; ++index)
    transposed.push_back(state[6].numbers[index % 5 * 4 + index / 5]);
  const std::string conv = op(
      "Conv", {input({1, 3, 3, 3}), floats({4, 3, 3, 3}, filter), floats({4}, bias)}, "", "conv");
  const std::string dense =
      op("MatMul", {op("Flatten", {conv}), floats({4, 5}, transposed)}, "", "dense");

  Compared compared(file_of("pytorch", state),
                    finish({op("Add", {dense, floats({5}, state[7].numbers)})}));
  EXPECT_THAT(compared.findings(), IsEmpty());
  EXPECT_EQ(compared.row("conv.weight").right->name, "conv");
  EXPECT_GT(compared.row("conv.weight").weights->snr_db, 120);
  EXPECT_EQ(compared.row("fc.weight").right->name, "dense");
}

TEST_F(FilesOfWeights, UnrelatedOnesAreCalledSo) {
  const Compared compared(file_of("safetensors", base_),
                          file_of("safetensors", {named("w", {16, 16})}));
  EXPECT_FALSE(compared.comparison.summary().related);
}

}  // namespace
}  // namespace netloupe::testing
