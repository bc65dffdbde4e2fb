#include "formats/onnx/lower_attention.h"

#include "formats/reader/lowering.h"
#include "io/text.h"

namespace netloupe::onnx {
namespace {

// `length` is the count of keys: the new ones, and the past ones if there are any.
class AttentionLowering : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void run() {
    if (node_.domain.empty()) {
      if (rank(0) == 4) with_axis_for_heads();
      if (rank(0) == 3) with_joined_heads();
    } else if (node_.type == "MultiHeadAttention") {
      if (rank(0) == 3 && rank(1) == 3 && rank(2) == 3) multi_head();
    } else if (node_.type == "Attention" || node_.type == "QAttention") {
      with_projection(node_.type == "Attention" ? 4 : 8);
    }
  }

 private:
  // Queries, keys and values are [batch, heads, length, size].
  void with_axis_for_heads() {
    const Datum length = "#1[2]+#4[2]|#1[2]";
    put("outputs", List{List{"#0[:3]", "#2[3]"}, List{"#1[:2]", length, "#1[3]"},
                        List{"#2[:2]", "#2[2]+#5[2]|#2[2]", "#2[3]"}, List{"#0[:3]", length}});
    put("macs", List{"#0[:3]", length, "#0[3]+#2[3]"});
  }

  // They are [batch, length, heads × size].
  void with_joined_heads() {
    const Datum length = "#1[1]+#4[2]|#1[1]";
    put("outputs", List{List{"#0[:2]", "#2[2]/@kv_num_heads*@q_num_heads"},
                        List{"#1[0]", "@kv_num_heads", length, "#1[2]/@kv_num_heads"},
                        List{"#2[0]", "@kv_num_heads", length, "#2[2]/@kv_num_heads"},
                        List{"#0[0]", "@q_num_heads", "#0[1]", length}});
    put("macs", List{"#0[:2]", length, "#2[2]/@kv_num_heads*@q_num_heads+#0[2]"});
  }

  void multi_head() {
    // With a length of the past as an input, past and present share one buffer.
    if (has_operand(8)) return put("outputs", List{Datum(List{"#0[:2]", "#2[2]"})});
    const Datum length = "#1[1]+#6[2]|#1[1]";
    put("outputs",
        List{List{"#0[:2]", "#2[2]"}, List{"#0[0]", "@num_heads", length, "#1[2]/@num_heads"},
             List{"#0[0]", "@num_heads", length, "#2[2]/@num_heads"}});
    put("macs", List{"#0[:2]", length, "#0[2]+#2[2]"});
  }

  // One weight makes queries, keys and values of the input.
  void with_projection(size_t past) {
    if (number("past_present_share_buffer") == 1) return;
    const std::string length = has_operand(past) ? cat("#0[1]+#", past, "[3]") : "#0[1]";
    const std::string width = "@qkv_hidden_sizes[2]|#1[1]/3";
    put("outputs",
        List{List{"#0[:2]", width}, List{2, "#0[0]", "@num_heads", length, "#1[1]/3/@num_heads"}});
    const Ints widths = node_.attribute("qkv_hidden_sizes").as_ints();
    const Ints weight = sizes(1);
    if (weight.size() != 2) return;
    const auto all = static_cast<double>(weight[1]);
    // Each query meets each key and each value, and the keys' width is the queries'.
    const double per_key = all - (widths.empty() ? all / 3 : static_cast<double>(widths[0]));
    put("macs",
        List{"#0[:2]", cat(length, "*", per_key, "+", all * static_cast<double>(weight[0]))});
  }
};

}  // namespace

void lower_attention(const Graph& graph, const Node& node, OpSpec& spec) {
  AttentionLowering(graph, node, spec).run();
}

}  // namespace netloupe::onnx
