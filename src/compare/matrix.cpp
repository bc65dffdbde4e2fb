#include "compare/matrix.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "io/error.h"
#include "io/limits.h"
#include "ops/resolved.h"

namespace netloupe::compare {
namespace {

// Bounds the walk back from a layer to its stored weights.
constexpr size_t kMostNodesBeforeWeights = 16;
constexpr Limit kNumbersAtOnce{1 << 23, "numbers read for one tile of a tensor"};

std::optional<Ints> sizes_of_value(const Value& value) {
  if (!value.shape) return std::nullopt;
  std::optional<Ints> sizes = sizes_of(*value.shape);
  return sizes && element_count(*sizes) > 0 ? sizes : std::nullopt;
}

struct Extent {
  explicit Extent(const Indexes& offsets)
      : first(std::ranges::min(offsets)), size(std::ranges::max(offsets) - first + 1) {}

  uint64_t first;
  uint64_t size;
};

bool is_run(const Indexes& offsets, uint64_t step) {
  const auto breaks = [&](uint64_t one, uint64_t next) { return next != one + step; };
  return std::ranges::adjacent_find(offsets, breaks) == offsets.end();
}

// Reads the stretch that `inner` spans for each of `outer`, and makes both point into the result.
Floats read_stretches(const TensorReader& reader, Indexes& outer, Indexes& inner) {
  const Extent extent(inner);
  const auto size = static_cast<size_t>(extent.size);
  Floats stretches(outer.size() * size);
  for (size_t index = 0; index < outer.size(); ++index) {
    reader.read_real(outer[index] + extent.first, std::span(stretches).subspan(index * size, size));
    outer[index] = index * size;
  }
  for (uint64_t& offset : inner) offset -= extent.first;
  return stretches;
}

Floats read_one_stretch(const TensorReader& reader, Indexes& rows, Indexes& columns) {
  const Extent down(rows);
  const Extent across(columns);
  Floats stretch(static_cast<size_t>(down.size + across.size - 1));
  reader.read_real(down.first + across.first, stretch);
  for (uint64_t& offset : rows) offset -= down.first;
  for (uint64_t& offset : columns) offset -= across.first;
  return stretch;
}

// A few columns at a time, so that transposing stays within the processor's cache.
void gather(const Floats& numbers, const Indexes& rows, const Indexes& columns, Floats& out) {
  constexpr size_t kColumnsAtOnce = 8;
  const double* source = numbers.data();
  double* target = out.data();
  const size_t width = columns.size();
  for (size_t first = 0; first < width; first += kColumnsAtOnce) {
    const size_t count = std::min(kColumnsAtOnce, width - first);
    const uint64_t* offsets = columns.data() + first;
    size_t place = first;
    for (const uint64_t row : rows) {
      const double* from = source + row;
      for (size_t index = 0; index < count; ++index) target[place + index] = from[offsets[index]];
      place += width;
    }
  }
}

}  // namespace

Indexes index_range(uint64_t first, uint64_t count) {
  Indexes indexes(static_cast<size_t>(count));
  std::iota(indexes.begin(), indexes.end(), first);
  return indexes;
}

WeightMatrix::Axes WeightMatrix::contiguous_axes(const Ints& sizes) {
  Axes axes(sizes.size());
  uint64_t stride = 1;
  for (size_t index = sizes.size(); index-- > 0;) {
    axes[index] = {static_cast<uint64_t>(sizes[index]), stride, std::nullopt};
    stride *= axes[index].size;
  }
  return axes;
}

bool WeightMatrix::is_contiguous(const Axes& axes) {
  uint64_t stride = 1;
  for (const Axis& axis : std::views::reverse(axes)) {
    if (axis.size > 1 && axis.stride != stride) return false;
    stride *= axis.size;
  }
  return true;
}

std::optional<WeightMatrix> WeightMatrix::unarranged(const Graph& graph, ValueId constant) {
  WeightMatrix matrix;
  matrix.stored_id_ = constant;
  matrix.stored_ = &graph.values[constant];
  matrix.coarsest_type_ = matrix.stored_->type;
  std::optional<Ints> sizes = sizes_of_value(*matrix.stored_);
  const Quantization* quantization = matrix.stored_->quantization.get();
  const Tensor* elements = matrix.stored_->tensor.get();
  if (quantization && quantization->blocks && quantization->blocks->unpacked) {
    elements = quantization->blocks->unpacked.get();
    sizes = elements->dims;
    matrix.coarsest_type_ = elements->type;
  }
  if (elements && elements->decoder) {
    matrix.coarsest_type_ = elements->decoder->index_type().value_or(matrix.coarsest_type_);
  }
  if (!sizes || !(element_count(*sizes) > 0)) return std::nullopt;
  matrix.columns_ = contiguous_axes(*sizes);
  for (size_t axis = 0; axis < sizes->size(); ++axis) matrix.columns_[axis].stored_axis = axis;
  return matrix;
}

// False if the node moves elements in a way that strides can't express.
bool WeightMatrix::apply(const simplify::Dataflow& flow, NodeId node) {
  const Value& result = flow.graph().values[flow.first_result(node)];
  const uint32_t bits = bit_width(result.type);
  if (bits > 0 && bits < bit_width(coarsest_type_)) coarsest_type_ = result.type;

  if (flow.op(node).op == ops::Op::kTranspose) {
    const Ints order =
        find(ops::resolved_parameters(flow.graph(), flow.op(node)), "order").as_ints();
    if (!std::ranges::is_permutation(order, index_range(0, columns_.size()))) return false;
    Axes moved;
    for (const int64_t axis : order) moved.push_back(columns_[static_cast<size_t>(axis)]);
    columns_ = std::move(moved);
  } else if (ops::is_reshape(flow.op(node).op)) {
    const std::optional<Ints> sizes = sizes_of_value(result);
    if (!sizes || !is_contiguous(columns_)) return false;
    columns_ = contiguous_axes(*sizes);
  }
  return true;
}

std::optional<WeightMatrix> WeightMatrix::follow(const simplify::Dataflow& flow, ValueId constant) {
  if (constant == kNone || !flow.is_constant(constant)) return std::nullopt;
  const Graph& graph = flow.graph();
  const std::optional<WeightMatrix> as_stored = unarranged(graph, flow.stored(constant));
  if (!as_stored) return std::nullopt;

  std::vector<NodeId> path;
  bool follows = flow.keeps_stored_numbers(constant);
  for (ValueId value = constant; follows && value != flow.stored(constant);) {
    path.push_back(graph.values[value].producer);
    value = flow.op(path.back()).operand(size_t{0});
    follows = path.size() <= kMostNodesBeforeWeights;
  }
  WeightMatrix matrix = *as_stored;
  for (const NodeId node : std::views::reverse(path)) follows = follows && matrix.apply(flow, node);
  if (follows) return matrix;
  matrix = *as_stored;
  matrix.is_as_stored_ = false;
  return matrix;
}

void WeightMatrix::arrange(Axis rows, Axes columns) {
  rows_ = rows;
  columns_ = columns.empty() ? Axes{Axis{}} : std::move(columns);
  column_count_ = 1;
  for (const Axis& axis : columns_) column_count_ *= axis.size;
}

void WeightMatrix::arrange_by_first_axis() {
  Axes axes = std::move(columns_);
  std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
  if (axes.size() < 2) {
    arrange({}, std::move(axes));
  } else {
    arrange(axes.front(), {axes.begin() + 1, axes.end()});
  }
}

std::optional<WeightMatrix> WeightMatrix::of_stored(const Graph& graph, ValueId constant) {
  std::optional<WeightMatrix> matrix = unarranged(graph, constant);
  if (matrix) matrix->arrange_by_first_axis();
  return matrix;
}

std::optional<WeightMatrix> WeightMatrix::of_operand(const simplify::Dataflow& flow,
                                                     ValueId constant) {
  std::optional<WeightMatrix> matrix = follow(flow, constant);
  if (matrix) matrix->arrange_by_first_axis();
  return matrix;
}

std::optional<WeightMatrix> WeightMatrix::of_layer(const simplify::Dataflow& flow, NodeId node) {
  const ops::CanonicalOp& op = flow.op(node);
  std::optional<WeightMatrix> matrix = follow(flow, op.operand(size_t{1}));
  if (!matrix) return std::nullopt;
  const std::optional<ops::WeightAxes> places = ops::weight_axes(flow.graph(), op);
  const Axes all = matrix->columns_;
  const size_t rank = places ? places->spatial.size() + (places->groups ? 3 : 2) : 0;
  if (!places || !matrix->is_as_stored_ || rank != all.size()) {
    matrix->arrange_by_first_axis();
    return matrix;
  }
  Axes columns{all[places->inputs]};
  for (const size_t axis : places->spatial) columns.push_back(all[axis]);
  Axis rows = all[places->outputs];
  // Formats differ on which axis of a transposed depthwise filter has its channels.
  if (rows.size == 1 && !places->groups && op.flag(ops::Param::kTransposed) &&
      ops::resolved_window(flow.graph(), op).groups == static_cast<int64_t>(columns.front().size)) {
    std::swap(rows, columns.front());
  }
  if (places->groups) {
    const Axis& groups = all[*places->groups];
    if (rows.size == 1 || groups.stride == rows.size * rows.stride) {
      rows = {groups.size * rows.size, rows.size == 1 ? groups.stride : rows.stride, std::nullopt};
    } else {
      columns.insert(columns.begin(), groups);
    }
  }
  matrix->arrange(rows, std::move(columns));
  return matrix;
}

WeightMatrix WeightMatrix::transposed() const {
  WeightMatrix matrix = *this;
  Axes others{rows_};
  others.insert(others.end(), columns_.begin(), columns_.end());
  std::erase_if(others, [](const Axis& axis) { return axis.size == 1; });
  if (others.empty()) return matrix;
  const Axis last = others.back();
  others.pop_back();
  matrix.arrange(last, std::move(others));
  return matrix;
}

std::optional<WeightMatrix> WeightMatrix::with_rows(uint64_t rows) const {
  if (rows == this->rows()) return *this;
  Axes all{rows_};
  all.insert(all.end(), columns_.begin(), columns_.end());
  if (count() % rows != 0 || !is_contiguous(all)) return std::nullopt;
  WeightMatrix matrix = *this;
  const uint64_t columns = count() / rows;
  matrix.arrange({rows, columns, std::nullopt}, {{columns, 1, std::nullopt}});
  return matrix;
}

bool WeightMatrix::lacks_scales() const {
  return is_integer(stored_->type) && !can_dequantize(*stored_);
}

TensorReader WeightMatrix::reader() const {
  TensorReader reader =
      lacks_scales() ? TensorReader(*stored_) : TensorReader::dequantizing(*stored_);
  if (reader.count() != count()) fail("its data doesn't have the size of its shape");
  return reader;
}

uint64_t WeightMatrix::column_offset(uint64_t column) const {
  uint64_t offset = 0;
  for (size_t index = columns_.size() - 1; index > 0; --index) {
    offset += column % columns_[index].size * columns_[index].stride;
    column /= columns_[index].size;
  }
  return offset + column * columns_.front().stride;
}

// Takes whichever reads least: one stretch for all, one per row, or one per column.
void WeightMatrix::read(const Indexes& rows, const Indexes& columns, Floats& out) const {
  const TensorReader tensor = reader();
  out.resize(rows.size() * columns.size());
  if (out.empty()) return;
  Indexes row_offsets = rows;
  for (uint64_t& offset : row_offsets) offset *= rows_.stride;
  Indexes column_offsets = columns;
  if (!is_contiguous(columns_)) {
    for (uint64_t& offset : column_offsets) offset = column_offset(offset);
  }

  if (is_run(column_offsets, 1) && is_run(row_offsets, columns.size())) {
    tensor.read_real(row_offsets.front() + column_offsets.front(), out);
    return;
  }
  const uint64_t down = Extent(row_offsets).size;
  const uint64_t across = Extent(column_offsets).size;
  const uint64_t by_rows = rows.size() * across;
  const uint64_t by_columns = columns.size() * down;
  kNumbersAtOnce.check(std::min({down + across, by_rows, by_columns}));
  Floats numbers;
  if (down + across - 1 <= std::min(by_rows, by_columns)) {
    numbers = read_one_stretch(tensor, row_offsets, column_offsets);
  } else if (by_rows <= by_columns) {
    numbers = read_stretches(tensor, row_offsets, column_offsets);
  } else {
    numbers = read_stretches(tensor, column_offsets, row_offsets);
  }
  gather(numbers, row_offsets, column_offsets, out);
}

}  // namespace netloupe::compare
