// Convolutions, pools, products and attention.
#include <algorithm>
#include <utility>

#include "formats/ncnn/layer_lowering.h"
#include "formats/ncnn/lower.h"

namespace netloupe::ncnn {
namespace {

constexpr int64_t kSameUpper = -233;
constexpr int64_t kSameLower = -234;

class Layers : public LayerLowering {
 public:
  using LayerLowering::LayerLowering;

  void run() {
    const std::string& type = node_.schema->name;
    if (spec_.kind == "convolution") convolution();
    if (spec_.kind == "pool") pool();
    if (type == "InnerProduct") inner_product();
    if (type == "Gemm") gemm();
    if (type == "Einsum") einsum();
    if (type == "MultiHeadAttention") multi_head_attention();
    if (type == "SDPA") dot_product_attention();
    if (node_.schema->entry["arrays"].as_text() == "recurrent") recurrent();
    fused_activation();
  }

 private:
  // Those of these parameters that the operator has, which are fewer in 1D and 2D.
  Ints numbers(std::string_view names) const {
    Ints found;
    for (const std::string_view name : words(names)) {
      if (node_.schema->attribute(name)) found.push_back(number(name));
    }
    return found;
  }
  Ints spatial(std::string_view prefix) const {
    return numbers(cat(prefix, "_d ", prefix, "_h ", prefix, "_w"));
  }
  Ints pads() const {
    return numbers("pad_front pad_top pad_left pad_behind pad_bottom pad_right");
  }

  void put_window() {
    const Ints kernel = spatial("kernel");
    const char* layout = kernel.size() == 1 ? "CW" : (kernel.size() == 2 ? "CHW" : "CDHW");
    put("layout", layout);
    put("kernel", kernel);
    put("strides", spatial("stride"));
  }

  void convolution() {
    put_window();
    put("dilations", spatial("dilation"));
    put("type", number("int8_scale_term") > 100 ? "int8" : "float32");
    if (node_.schema->attribute("group")) put("groups", "@group");
    if (flag("dynamic_weight")) {
      put("kernel", Datum());
    } else {
      put("channels", "@num_output");
    }
    if (node_.schema->name.starts_with("Deconvolution")) return transposed_padding();

    const int64_t first_pad = number("pad_left");
    if (first_pad == kSameUpper || first_pad == kSameLower) {
      put("padding", first_pad == kSameUpper ? "same_upper" : "same_lower");
    } else {
      put("pads", pads());
    }
    // After a global pool, a 1×1 convolution gets a vector, and gives one.
    if (rank() == 1) {
      put_output({"@num_output"});
      put("macs", "@weight_data_size");
    }
  }

  void transposed_padding() {
    if (flag("dynamic_weight")) put("weight_layout", "IOHW");
    put("output_padding", numbers("output_pad_behind output_pad_bottom output_pad_right"));
    const auto is_positive = [](int64_t size) { return size > 0; };
    if (std::ranges::any_of(pads(), is_positive)) {
      put("pads", pads());
    } else if (std::ranges::all_of(spatial("output"), is_positive)) {
      put("output_size", spatial("output"));
    }
  }

  void pool() {
    put_window();
    if (flag("global_pooling")) {
      put("global", true);
      put("kernel", Datum());
      return put_output({"#0[0]"});
    }
    if (flag("adaptive_pooling")) {
      List sizes;
      for (const int64_t size : spatial("out")) {
        sizes.push_back(size == kUnset ? Datum(cat("#0[", sizes.size() + 1, "]")) : size);
      }
      put("kernel", Datum());
      return put("output_size", std::move(sizes));
    }
    const std::string_view mode = text("pad_mode");
    if (text("pooling_type") == "average") put("count_pads", "@avgpool_count_include_pad");
    if (mode.starts_with("same")) return put("padding", mode);
    put("pads", pads());
    if (mode == "full") put("ceil", 1);
  }

  // It flattens all, except a matrix whose rows are as long as the weights'.
  void inner_product() {
    const Shape data = shape(0);
    if (data.empty() || (data.size() == 2 && !data[1].is_number())) return put_unknown_output();
    const bool takes_rows = data.size() == 2 && rank(1) == 2 && data[1] == shape(1)[1];
    put("axis", takes_rows ? -1 : 0);
  }

  void gemm() {
    const auto outer = [&](size_t position) {
      return rank(position) == 1 ? Datum(1) : Datum(cat("#", position, "[0]"));
    };
    Datum rows = flag("transA") ? "#0[-1]" : outer(0);
    Datum columns = flag("transB") ? outer(1) : "#1[-1]";
    put("macs", List{rows, columns, flag("transB") ? Datum("#1[-1]") : outer(1)});
    if (flag("output_transpose")) std::swap(rows, columns);
    put_output(flag("output_N1M") ? List{rows, 1, columns} : List{rows, columns});
  }

  void einsum() {
    std::string equation;
    for (const int64_t letter : list("equation")) equation += static_cast<char>(letter);
    const bool is_plain =
        equation.find_first_not_of("abcdefghijklmnopqrstuvwxyz,->") == std::string::npos;
    put("equation", is_plain ? equation : "?");
    if (equation.ends_with("->") || equation == "ii") put_output({1});
  }

  // Its inputs are a query, perhaps a key and a value, perhaps a mask and a cache, and 8 weights.
  void multi_head_attention() {
    constexpr size_t kWeights = 8;
    if (operands_.size() <= kWeights) return;
    const size_t blobs = operands_.size() - kWeights;
    Ints weights;
    for (size_t position = blobs; position < operands_.size(); ++position) {
      weights.push_back(static_cast<int64_t>(position));
    }
    put("weights", std::move(weights));
    put("outputs", List{List{"#0[0]", "@weight_data_size/@embed_dim"}, "*", "*"});

    const size_t key = blobs > (flag("attn_mask") ? 2U : 1U) ? 1 : 0;
    const double queries = rank(0) == 2 ? static_cast<double>(shape(0)[0].size) : -1;
    const double keys = rank(key) == 2 ? static_cast<double>(shape(key)[0].size) : -1;
    if (queries < 0 || keys < 0 || flag("kv_cache")) return put("macs", "?");
    const auto real = [&](const char* name) { return static_cast<double>(number(name)); };
    const double projections = 2 * queries * real("weight_data_size") +
                               keys * real("embed_dim") * (real("kdim") + real("vdim"));
    put("macs", projections + 2 * queries * keys * real("embed_dim"));
  }

  void dot_product_attention() {
    const Datum length =
        flag("kv_cache") ? cat("#1[1]+#", flag("attn_mask") ? 4 : 3, "[1]") : "#1[1]";
    put("outputs", List{List{"#0[0]", "#0[1]", "#2[2]"}, List{"#1[0]", length, "#1[2]"},
                        List{"#2[0]", length, "#2[2]"}});
    put("macs", List{"#0[0]", "#0[1]", length, "#0[2]+#2[2]"});
  }

  void recurrent() {
    const int64_t directions = text("direction") == "bidirectional" ? 2 : 1;
    put("outputs", List{List{"#0[0]", directions * number("num_output")},
                        List{directions, "@num_output"}, List{directions, "@hidden_size"}});
  }

  void fused_activation() {
    const std::string_view name = text("activation_type");
    if (name == "LeakyReLU" || name == "HardSwish") put("alpha", "@activation_params[0]|?");
    if (name == "HardSwish") put("beta", "@activation_params[1]|?");
    if (name != "Clip") return;
    put("min", "@activation_params[0]|?");
    put("max", "@activation_params[1]|?");
  }
};

}  // namespace

void lower_layer(const Graph& graph, const Node& node, OpSpec& spec) {
  Layers(graph, node, spec).run();
}

}  // namespace netloupe::ncnn
