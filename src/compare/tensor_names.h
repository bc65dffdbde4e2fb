// The names that tensors have in files of weights, and what converters make of them.
#pragma once

#include <string>
#include <string_view>

namespace netloupe::compare {

// The same for "module.model.layers.0.self_attn.q_proj.weight" and llama.cpp's
// "blk.0.attn_q.weight".
std::string common_name(std::string_view name);

// "bn1" for "bn1.running_var".
std::string_view module_of(std::string_view name);

}  // namespace netloupe::compare
