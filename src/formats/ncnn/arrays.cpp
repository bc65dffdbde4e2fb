#include "formats/ncnn/arrays.h"

#include <algorithm>
#include <utility>

#include "formats/ncnn/layer.h"

namespace netloupe::ncnn {
namespace {

// 0 unless it divides evenly.
int64_t quotient(int64_t total, int64_t divisor) {
  return divisor > 0 && total % divisor == 0 ? total / divisor : 0;
}

// Puts in place of the -1 what makes `count` elements. If nothing does, the array is flat.
Ints solved(Ints dims, int64_t count) {
  const auto open = std::ranges::find(dims, -1);
  *open = 1;
  *open = quotient(count, static_cast<int64_t>(element_count(dims).value_or(0)));
  return *open > 0 ? dims : Ints{count};
}

Ints convolution_dims(const Node& node) {
  Ints dims{integer(node, "num_output"), -1};
  for (const char* size : {"kernel_d", "kernel_h", "kernel_w"}) {
    if (node.schema->attribute(size)) dims.push_back(integer(node, size));
  }
  return solved(std::move(dims), integer(node, "weight_data_size"));
}

// Gemm's and MultiHeadAttention's quantize_term: its hundreds are the bits, its tens say whether
// the input has scales too, and its units choose the block's size.
struct BlockQuantization {
  explicit BlockQuantization(int64_t term)
      : bits(static_cast<uint32_t>(term / 100)),
        has_input_scales(term / 10 % 10 == 1),
        block(term % 10 == 0 ? 32 : (term % 10 == 1 ? 64 : 128)) {}
  bool is_used() const { return bits == 4 || bits == 6 || bits == 8; }

  uint32_t bits;
  bool has_input_scales;
  int64_t block;
};

class ArrayList {
 public:
  explicit ArrayList(const Node& node) : node_(node) {}

  std::vector<Array> list() && {
    const Datum& arrays = node_.schema->entry["arrays"];
    const std::string_view family = arrays.as_text();
    if (family == "convolution") convolution();
    if (family == "inner_product") inner_product();
    if (family == "embed") embed();
    if (family == "gemm") gemm();
    if (family == "attention") attention();
    if (family == "recurrent") recurrent();
    if (family == "memory") memory();
    for (const Datum& entry : arrays.items()) from_table(entry);
    return std::move(arrays_);
  }

 private:
  int64_t number(std::string_view name) const { return integer(node_, name); }
  bool flag(std::string_view name) const { return number(name) != 0; }

  Array& plain(std::string name, Ints dims) {
    return arrays_.emplace_back(Array{.name = std::move(name), .dims = std::move(dims)});
  }
  Array& tagged(std::string name, Ints dims) {
    Array& array = plain(std::move(name), std::move(dims));
    array.is_tagged = true;
    return array;
  }
  void setting(std::string name, int64_t count) {
    plain(std::move(name), {count}).use = Use::kSetting;
  }

  void scales(const std::string& scaled, Ints dims, Ints block) {
    Array& array = plain(scaled + "_scales", std::move(dims));
    array.use = Use::kWeightScales;
    array.scaled = scaled;
    array.block = std::move(block);
  }
  // The scales divide the first axis among them.
  void row_scales(const std::string& scaled, int64_t count) {
    Ints block = std::ranges::find(arrays_, scaled, &Array::name)->dims;
    block.front() = quotient(block.front(), count);
    scales(scaled, {count}, std::move(block));
  }
  void block_scales(const std::string& scaled, int64_t block) {
    const Ints dims = std::ranges::find(arrays_, scaled, &Array::name)->dims;
    scales(scaled, {dims[0], (dims[1] + block - 1) / block}, {1, block});
  }

  // {"name": "bias", "shape": ["channels"], "if": "bias_term", "tagged": false}
  void from_table(const Datum& entry) {
    const std::string_view condition = entry["if"].as_text();
    if (!condition.empty() && !flag(condition)) return;
    Ints dims;
    for (const Datum& size : entry["shape"].items()) {
      dims.push_back(size.as_int().value_or(number(size.as_text())));
    }
    // So a Scale says that its factors are a second input.
    if (std::ranges::find(dims, kUnset) != dims.end()) return;
    plain(std::string(entry["name"].as_text()), std::move(dims)).is_tagged =
        entry["tagged"].as_int() == 1;
  }

  void convolution() {
    if (flag("dynamic_weight")) return;
    tagged("weight", convolution_dims(node_));
    if (flag("bias_term")) plain("bias", {number("num_output")});
    const int64_t term = number("int8_scale_term");
    if (term == 0) return;
    if (node_.schema->attribute("group")) {
      row_scales("weight", term % 100 == 2 ? 1 : number("group"));
    } else {
      row_scales("weight", number("num_output"));
    }
    setting("input_scale", 1);
    if (term > 100) setting("output_scale", 1);
  }

  void inner_product() {
    tagged("weight", solved({number("num_output"), -1}, number("weight_data_size")));
    if (flag("bias_term")) plain("bias", {number("num_output")});
    if (!flag("int8_scale_term")) return;
    row_scales("weight", number("num_output"));
    setting("input_scale", 1);
  }

  void embed() {
    tagged("weight", solved({-1, number("num_output")}, number("weight_data_size")));
    if (flag("bias_term")) plain("bias", {number("num_output")});
    if (flag("int8_scale_term")) row_scales("weight", 1);
  }

  void gemm() {
    const int64_t m = number("constantM");
    const int64_t n = number("constantN");
    const int64_t k = number("constantK");
    const BlockQuantization blocks(number("quantize_term"));
    if (flag("constantA")) tagged("A", flag("transA") ? Ints{k, m} : Ints{m, k});
    if (flag("constantB")) {
      Array& right = tagged("B", flag("transB") ? Ints{n, k} : Ints{k, n});
      if (blocks.is_used()) right.packed_bits = blocks.bits;
    }
    const std::vector<Ints> broadcasts{{1}, {m, 1}, {m, 1}, {m, n}, {n}};
    const int64_t broadcast = number("constant_broadcast_type_C");
    if (flag("constantC") && broadcast >= 0 && broadcast < std::ssize(broadcasts)) {
      tagged("C", broadcasts[static_cast<size_t>(broadcast)]);
    }

    if (blocks.is_used() && flag("constantB")) {
      block_scales("B", blocks.block);
      if (blocks.has_input_scales) setting("input_scales", k);
    } else if (flag("quantize_term")) {
      if (flag("constantA")) scales("A", {m}, flag("transA") ? Ints{k, 1} : Ints{1, k});
      if (flag("constantB")) row_scales("B", 1);
    }
  }

  void attention() {
    struct Projection {
      std::string name;
      int64_t outputs;
      int64_t inputs;
    };
    const int64_t width = number("embed_dim");
    const int64_t query_width = quotient(number("weight_data_size"), width);
    const std::vector<Projection> projections{{"q", width, query_width},
                                              {"k", width, number("kdim")},
                                              {"v", width, number("vdim")},
                                              {"out", query_width, width}};
    const BlockQuantization blocks(number("quantize_term"));
    for (const auto& [name, outputs, inputs] : projections) {
      tagged(name + "_weight", {outputs, inputs}).packed_bits = blocks.is_used() ? blocks.bits : 0;
      plain(name + "_bias", {outputs});
    }
    for (const auto& [name, outputs, inputs] : projections) {
      if (blocks.is_used()) {
        block_scales(name + "_weight", blocks.block);
      } else if (flag("quantize_term")) {
        row_scales(name + "_weight", name == "out" ? 1 : outputs);
      }
    }
    if (!blocks.is_used() || !blocks.has_input_scales) return;
    for (const Projection& each : projections) setting(each.name + "_input_scales", each.inputs);
  }

  void recurrent() {
    constexpr int64_t kBidirectional = 2;
    const int64_t gates = node_.schema->entry["gates"].as_int().value_or(1);
    const int64_t directions = number("direction") == kBidirectional ? 2 : 1;
    const int64_t outputs = number("num_output");
    const int64_t hidden = node_.schema->attribute("hidden_size") ? number("hidden_size") : outputs;
    const int64_t rows = hidden * std::clamp<int64_t>(gates, 1, 4);
    const int64_t inputs = quotient(number("weight_data_size"), directions * rows);
    tagged("weight_xc", {directions, rows, inputs});
    // A GRU keeps the two biases of its candidate state apart.
    tagged("bias_c", {directions, gates == 1 ? 1 : 4, hidden});
    tagged("weight_hc", {directions, rows, outputs});
    if (hidden != outputs) tagged("weight_hr", {directions, outputs, hidden});
    if (!flag("int8_scale_term")) return;
    scales("weight_xc", {directions, rows}, {1, 1, inputs});
    scales("weight_hc", {directions, rows}, {1, 1, outputs});
  }

  void memory() {
    Ints dims = declared_sizes(node_);
    if (!dims.empty()) plain("data", std::move(dims)).is_tagged = !flag("load_type");
  }

  const Node& node_;
  std::vector<Array> arrays_;
};

}  // namespace

std::vector<Array> arrays_of(const Node& node) {
  return node.schema ? ArrayList(node).list() : std::vector<Array>();
}

Ints declared_sizes(const Node& node) {
  const int64_t w = integer(node, "w");
  const int64_t h = integer(node, "h");
  const int64_t d = integer(node, "d");
  const int64_t c = integer(node, "c");
  if (d != 0) return {c, d, h, w};
  if (c != 0) return {c, h, w};
  if (h != 0) return {h, w};
  return w != 0 ? Ints{w} : Ints();
}

int64_t input_channels(const Node& node) {
  if (!node.schema || node.schema->entry["arrays"].as_text() != "convolution") return 0;
  const Ints dims = convolution_dims(node);
  return dims.size() > 2 ? dims[1] * std::max<int64_t>(1, integer(node, "group")) : 0;
}

}  // namespace netloupe::ncnn
