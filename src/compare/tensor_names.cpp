#include "compare/tensor_names.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe::compare {
namespace {

// What wraps a network during training or for a task.
constexpr std::string_view kWrappers[] = {
    "module",     "model",       "_orig_mod",      "state_dict", "model_state_dict",
    "base_model", "transformer", "language_model", "gpt_neox",   "bert",
};

// Hugging Face's usual names, and llama.cpp's for the same.
constexpr std::pair<std::string_view, std::string_view> kRenamings[] = {
    {".embed_tokens.", ".token_embd."},
    {".tok_embeddings.", ".token_embd."},
    {".wte.", ".token_embd."},
    {".wpe.", ".position_embd."},
    {".lm_head.", ".output."},
    {".ln_f.", ".output_norm."},
    {".layers.", ".blk."},
    {".h.", ".blk."},
    {".self_attn.q_proj.", ".attn_q."},
    {".self_attn.k_proj.", ".attn_k."},
    {".self_attn.v_proj.", ".attn_v."},
    {".self_attn.o_proj.", ".attn_output."},
    {".self_attn.qkv_proj.", ".attn_qkv."},
    {".self_attn.q_norm.", ".attn_q_norm."},
    {".self_attn.k_norm.", ".attn_k_norm."},
    {".attention.wq.", ".attn_q."},
    {".attention.wk.", ".attn_k."},
    {".attention.wv.", ".attn_v."},
    {".attention.wo.", ".attn_output."},
    {".attn.c_attn.", ".attn_qkv."},
    {".attn.c_proj.", ".attn_output."},
    {".input_layernorm.", ".attn_norm."},
    {".attention_norm.", ".attn_norm."},
    {".ln_1.", ".attn_norm."},
    {".post_attention_layernorm.", ".ffn_norm."},
    {".ln_2.", ".ffn_norm."},
    {".mlp.gate_proj.", ".ffn_gate."},
    {".mlp.up_proj.", ".ffn_up."},
    {".mlp.gate_up_proj.", ".ffn_up."},
    {".mlp.down_proj.", ".ffn_down."},
    {".mlp.gate.", ".ffn_gate_inp."},
    {".mlp.c_fc.", ".ffn_up."},
    {".mlp.c_proj.", ".ffn_down."},
    {".feed_forward.w1.", ".ffn_gate."},
    {".feed_forward.w2.", ".ffn_down."},
    {".feed_forward.w3.", ".ffn_up."},
};

}  // namespace

std::string common_name(std::string_view name) {
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    if (!std::ranges::contains(kWrappers, name.substr(0, dot))) break;
    name.remove_prefix(dot + 1);
  }
  if (name.starts_with("norm.")) return cat(".output_", name);
  std::string common = cat(".", name);
  for (const auto& [from, to] : kRenamings) {
    if (common.contains(from)) common = replaced(common, from, to);
  }
  return common;
}

std::string_view module_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

}  // namespace netloupe::compare
