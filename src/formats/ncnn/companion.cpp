#include "formats/ncnn/companion.h"

namespace netloupe::ncnn {
namespace {

std::string weight_file_name(const Input& input) {
  const std::string lower_name = lowercase(input.name);
  const auto stem = [&](std::string_view ending) {
    return input.name.substr(0, input.name.size() - ending.size());
  };
  if (lower_name.ends_with(".cfg.ncnn")) return stem(".cfg.ncnn") + ".weights.ncnn";
  // Browsers save text as "net.param.txt".
  for (const std::string_view ending : {".param.bin", ".param.txt"}) {
    if (lower_name.ends_with(ending)) return stem(ending) + ".bin";
  }
  return input.name_with_extension(".bin");
}

}  // namespace

Companion open_companion(const Input& input, ModelBuilder& model) {
  const std::string name = weight_file_name(input);
  if (name == input.name) {
    model.warn(
        "The graph has the name that its weight file should have, so no weights are shown. "
        "End its name in \".param\" or \".param.bin\".");
    return {.name = name, .why_absent = "the name of the weight file is not known"};
  }
  Companion companion{.name = name, .bytes = input.companion(name, model)};
  if (!companion.bytes) companion.why_absent = input.why_no_companion(name);
  return companion;
}

}  // namespace netloupe::ncnn
