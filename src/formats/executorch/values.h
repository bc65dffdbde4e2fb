// A method's values. Instructions read and overwrite numbered slots, whereas a graph has a new
// value for each result.
#pragma once

#include <vector>

#include "formats/aten/call.h"
#include "formats/executorch/program.h"

namespace netloupe::executorch {

// What a slot holds at the start, with the items of a list in place of their indexes.
Datum stored_content(Program& program, const schema::Method& method, int64_t slot);

class Values {
 public:
  Values(Program& program, const schema::Method& method, GraphBuilder& graph);

  // The slots of a list of tensors, or else the slot itself.
  Ints members(int64_t slot) const;
  // Whether it is a tensor that has no data so far, and so may be waiting for a result.
  bool is_unwritten_tensor(int64_t slot) const;
  // What was last written there, or kNone.
  ValueId latest(int64_t slot) const { return current_[checked(slot)]; }

  ValueId read(int64_t slot);
  aten::Argument read_argument(int64_t slot);
  // A new value, which `writer` produces. That is kNone for an input of the method.
  ValueId write(int64_t slot, NodeId writer);

 private:
  uint32_t checked(int64_t slot) const;
  const schema::Value& stored(int64_t slot) const;
  Value describe(int64_t slot) const;
  aten::Argument read_list(const Ints& slots);
  ValueId read_view(const schema::Tensor& tensor, Value view);

  Program& program_;
  const schema::Method& method_;
  GraphBuilder& graph_;
  std::vector<ValueId> current_;  // By slot.
  std::vector<uint32_t> versions_;
  NameIndex latest_by_memory_;
};

}  // namespace netloupe::executorch
