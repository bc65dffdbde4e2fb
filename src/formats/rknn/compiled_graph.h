// Builds a toolkit-2 graph from the tensors and nodes of any of its three encodings.
#pragma once

#include "formats/reader/format.h"
#include "formats/rknn/commands.h"
#include "formats/rknn/weights.h"

namespace netloupe::rknn {

// What every encoding says about the whole model.
struct Compilation {
  std::string_view toolkit;  // "2.3.2(compiler version: 2.3.2 (...))"
  std::string_view chip;
  std::string_view family;
  std::string_view framework;
  std::string_view description;
};

// Sets the model's properties. Returns what the description says of each input and output, by name.
Datum read_compilation(const Compilation& compilation, ModelBuilder& model);

class CompiledGraph {
 public:
  CompiledGraph(std::string name, const Compilation& compilation, const OperatorTable& operators,
                ModelBuilder& model);

  // All tensors come first, then the nodes, then the ends. Indexes are the file's.
  void add_tensor(StoredTensor tensor);
  void add_node(Node node, const Ints& inputs, const Ints& outputs,
                const std::optional<Rescaling>& rescaling = {});
  // Where a list is empty, the marker nodes give the ends.
  void set_ends(const Ints& inputs, const Ints& outputs);

  // Adds what the source model had, from the result of read_compilation().
  void describe_source(const Datum& ends);
  // Adds the type and layout that the application exchanges with the runtime.
  void describe_application(const Datum& ends);
  // For an input that describe_source() has left without them. The lists may be padded.
  void add_preprocessing(size_t input, Floats mean, Floats deviation);

 private:
  uint32_t checked(int64_t index) const;
  Value* end_described_by(const Attribute& description);
  // Only tensors that something refers to become values; the rest are the NPU's commands.
  ValueId value_of(int64_t index, const Use& use = {});
  void scale_filter(const std::vector<ValueId>& operands, const Use& use,
                    const Rescaling& rescaling);

  GraphBuilder& graph_;
  const OperatorTable& operators_;
  Packing packing_;
  std::vector<StoredTensor> tensors_;
  std::vector<ValueId> values_;  // Per tensor.
};

}  // namespace netloupe::rknn
