#include "formats/detect/other_kinds.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace netloupe {
namespace {

using enum OtherKind::Role;

struct Signs {
  OtherKind kind;
  std::string_view start;    // The first bytes.
  std::string_view phrase;   // Found anywhere near the start.
  std::string_view endings;  // Of the name.
};

constexpr auto kKnownKinds = std::to_array<Signs>({
    {{kModel, "a Keras or other HDF5 file"}, "\x89HDF", "", ".h5 .hdf5"},
    {{kModel, "a Keras model"}, "", "keras_version", ".keras"},
    {{kModel, "a TensorFlow.js model"}, "", "\"modelTopology\"", ""},
    {{kModel, "a TensorFlow graph or SavedModel"}, "", "\x12\x0bPlaceholder", ".pb .pbtxt .meta"},
    {{kModel, "a TensorRT engine"}, "ptrt", "", ".engine .plan .trt"},
    {{kModel, "a TensorRT engine"}, "ftrt", "", ""},
    {{kModel, "a Caffe model"}, "", "", ".caffemodel .prototxt"},
    {{kModel, "a Darknet model"}, "", "[convolutional]", ""},
    {{kModel, "a PaddlePaddle model"}, "", "", ".pdmodel .pdiparams .pdparams"},
    {{kModel, "an MXNet model"}, "", "", "-symbol.json .params"},
    {{kModel, "a MindSpore model"}, "", "", ".mindir .ms"},
    {{kModel, "a MegEngine model"}, "", "", ".mge"},
    {{kModel, "a Tengine model"}, "", "", ".tmfile"},
    {{kModel, "a Qualcomm DLC model"}, "", "", ".dlc"},
    {{kModel, "a Hailo model"}, "\1HEF", "", ".hef .har"},
    {{kModel, "a Kendryte model"}, "LDMK", "", ".kmodel"},
    {{kModel, "a Sophgo model"}, "", "", ".bmodel .cvimodel"},
    {{kModel, "a MediaTek DLA model"}, "", "", ".dla"},
    {{kModel, "a Vitis AI model"}, "", "", ".xmodel"},
    {{kModel, "an RKLLM model"}, "", "", ".rkllm"},
    {{kModel, "a compiled Core ML model"}, "", "", ".mlmodelc .espresso.net .mil coremldata.bin"},
    {{kModel, "an MLIR program"}, "ML\xefR", "", ".mlir .mlirbc"},
    {{kModel, "a GGML model from before GGUF"}, "lmgg", "", ".ggml"},
    {{kModel, "a GGML model from before GGUF"}, "tjgg", "", ""},
    {{kModel, "a Python pickle"}, "", "", ".pkl .pickle .joblib"},
    {{kArchive, "a 7z archive"}, "7z\xbc\xaf", "", ""},
    {{kArchive, "a RAR archive"}, "Rar!", "", ""},
    {{kArchive, "an xz archive"}, "\3757zXZ", "", ""},
    {{kArchive, "a bzip2 archive"}, "BZh", "", ""},
    {{kArchive, "a Zstandard archive"}, "\x28\xb5\x2f\xfd", "", ""},
    {{kData, "a NumPy array"}, "\x93NUMPY", "", ".npz"},
    {{kData, "an image"}, "\x89PNG", "", ""},
    {{kData, "an image"}, "\xff\xd8\xff", "", ""},
    {{kData, "a PDF document"}, "%PDF", "", ""},
    {{kData, "a compiled program or library"}, "\177ELF", "", ""},
});

// A u16 schema version, then the optimiser's version as text padded to 16 bytes.
bool is_paddle_lite(std::string_view name, std::string_view head) {
  if (head.size() < 26 || head[0] > 2 || head[1] != 0 || head[17] != 0) return false;
  return name.ends_with(".nb") || (head[2] == 'v' && head[4] == '.');
}

}  // namespace

bool ends_with_any(std::string_view name, std::string_view endings) {
  return std::ranges::any_of(words(endings), [&](auto ending) { return name.ends_with(ending); });
}

std::optional<OtherKind> other_kind(std::string_view name, std::string_view head) {
  for (const Signs& signs : kKnownKinds) {
    if (!signs.start.empty() && head.starts_with(signs.start)) return signs.kind;
    if (!signs.phrase.empty() && head.contains(signs.phrase)) return signs.kind;
  }
  if (is_paddle_lite(name, head)) return OtherKind{kModel, "a Paddle Lite model"};
  for (const Signs& signs : kKnownKinds) {
    if (ends_with_any(name, signs.endings)) return signs.kind;
  }
  return std::nullopt;
}

}  // namespace netloupe
