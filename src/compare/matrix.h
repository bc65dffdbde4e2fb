// A constant seen as a matrix with a row per output channel, whatever the order of its axes in the
// file. The columns of a filter run through input channels first, then through the kernel.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "simplify/dataflow.h"
#include "tensor/reader.h"

namespace netloupe::compare {

using Indexes = std::vector<uint64_t>;

Indexes index_range(uint64_t first, uint64_t count);

class WeightMatrix {
 public:
  // The weights of a convolution, a dense layer or a matmul. Nothing if their shape is unknown.
  static std::optional<WeightMatrix> of_layer(const simplify::Dataflow& flow, NodeId node);
  // Any constant, in the order in which its user sees it. The first long axis gives the rows.
  static std::optional<WeightMatrix> of_operand(const simplify::Dataflow& flow, ValueId constant);
  static std::optional<WeightMatrix> of_stored(const Graph& graph, ValueId constant);

  uint64_t rows() const { return rows_.size; }
  uint64_t columns() const { return column_count_; }
  uint64_t count() const { return rows() * columns(); }
  uint64_t input_channels() const { return columns_.front().size; }
  bool has_contiguous_rows() const { return rows() == 1 || rows_.stride >= columns(); }

  ValueId stored_id() const { return stored_id_; }
  const Value& stored() const { return *stored_; }
  // The coarsest type that the numbers pass through on their way to the layer.
  ElementType coarsest_type() const { return coarsest_type_; }
  // Of the stored tensor, if the rows lie along one.
  std::optional<int64_t> row_axis() const { return rows_.stored_axis; }
  // False if the layer gets something that was computed from the stored numbers.
  bool is_as_stored() const { return is_as_stored_; }
  // Integers whose scales the file doesn't give.
  bool lacks_scales() const;

  WeightMatrix transposed() const;
  // The same elements in row-major order, in rows of another length. Nothing unless they lie so.
  std::optional<WeightMatrix> with_rows(uint64_t rows) const;

  // Real numbers where scales are known, row by row. Fails with an Error if they can't be read.
  void read(const Indexes& rows, const Indexes& columns, Floats& out) const;

 private:
  struct Axis {
    uint64_t size = 1;
    uint64_t stride = 0;
    std::optional<int64_t> stored_axis;
  };
  using Axes = std::vector<Axis>;

  static Axes contiguous_axes(const Ints& sizes);
  static bool is_contiguous(const Axes& axes);
  // Leaves all the operand's axes in columns_.
  static std::optional<WeightMatrix> follow(const simplify::Dataflow& flow, ValueId constant);
  static std::optional<WeightMatrix> unarranged(const Graph& graph, ValueId constant);
  bool apply(const simplify::Dataflow& flow, NodeId node);
  void arrange(Axis rows, Axes columns);
  void arrange_by_first_axis();
  uint64_t column_offset(uint64_t column) const;
  TensorReader reader() const;

  const Value* stored_ = nullptr;
  ValueId stored_id_ = kNone;
  ElementType coarsest_type_ = ElementType::kUnknown;
  bool is_as_stored_ = true;
  Axis rows_;
  Axes columns_;
  uint64_t column_count_ = 1;
};

}  // namespace netloupe::compare
