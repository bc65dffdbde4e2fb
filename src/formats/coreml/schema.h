// The numbers of the protobuf fields that the reader knows by name. Those of the layers' and
// models' own settings are in metadata/coreml.json.
#pragma once

#include <cstdint>

#include "formats/proto/message.h"

namespace netloupe::coreml {

using proto::Field;
using proto::Message;

// clang-format off
namespace map_entry { enum : uint32_t { kKey = 1, kValue = 2 }; }
// Many messages only wrap one field.
inline constexpr uint32_t kOnlyField = 1;

namespace model_message {
enum : uint32_t { kVersion = 1, kDescription = 2, kIsUpdatable = 10 };
// The field that holds the model tells its kind.
enum : uint32_t {
  kFirstKind = 200, kPipelineClassifier = 200, kPipelineRegressor = 201, kPipeline = 202,
  kNetworkRegressor = 303, kNetworkClassifier = 403, kNetwork = 500, kProgram = 502,
  kLastKind = 3000,
};
}
namespace description {
enum : uint32_t {
  kInput = 1, kOutput = 10, kPredicted = 11, kProbabilities = 12, kState = 13, kFunctions = 20,
  kDefaultFunction = 21, kMetadata = 100,
};
}
namespace function_description {
enum : uint32_t { kName = 1, kInput, kOutput, kPredicted, kProbabilities, kState };
}
namespace metadata {
enum : uint32_t { kDescription = 1, kVersion, kAuthor, kLicense, kUserDefined = 100 };
}
namespace feature { enum : uint32_t { kName = 1, kDescription, kType }; }
namespace feature_type {
enum : uint32_t {
  kInt64 = 1, kDouble, kString, kImage, kArray, kDictionary, kSequence, kState, kIsOptional = 1000,
};
}
namespace image_type { enum : uint32_t { kWidth = 1, kHeight, kColorSpace, kSizes = 21, kRange = 31 }; }
namespace array_type { enum : uint32_t { kShape = 1, kDataType, kShapes = 21, kRange = 31 }; }
namespace size_range { enum : uint32_t { kLower = 1, kUpper }; }
namespace pipeline { enum : uint32_t { kModels = 1, kNames }; }
namespace classifier { enum : uint32_t { kTextLabels = 100, kNumberLabels, kProbabilityBlob = 200 }; }

// Neural networks.
namespace network { enum : uint32_t { kLayers = 1, kPreprocessing, kArrayMapping = 5, kImageMapping }; }
namespace preprocessing { enum : uint32_t { kFeature = 1, kScaler = 10, kMeanImage }; }
namespace scaler { enum : uint32_t { kScale = 10, kBlue = 20, kGreen, kRed, kGray = 30 }; }
namespace layer {
enum : uint32_t {
  kName = 1, kInput, kOutput, kOutputTensor = 5, kIsUpdatable = 10, kFirstType = 100,
  kFirstTypeOfAnyRank = 600,
};
}
namespace layer_tensor { enum : uint32_t { kRank = 1, kSizes }; }
namespace weight { enum : uint32_t { kFloats = 1, kHalves, kRaw = 30, kInt8, kQuantization = 40 }; }
namespace weight_quantization { enum : uint32_t { kBits = 1, kLinear = 101, kTable }; }
namespace linear_quantization { enum : uint32_t { kScale = 1, kBias }; }

// ML Programs.
namespace program { enum : uint32_t { kFunctions = 2 }; }
namespace function { enum : uint32_t { kInputs = 1, kOpset, kBlocks }; }
namespace block { enum : uint32_t { kInputs = 1, kOutputs, kOperations }; }
namespace operation { enum : uint32_t { kType = 1, kInputs, kOutputs, kBlocks, kAttributes }; }
namespace binding { enum : uint32_t { kName = 1, kValue }; }
namespace named_type { enum : uint32_t { kName = 1, kType }; }
namespace value_type { enum : uint32_t { kTensor = 1, kList, kTuple, kDictionary, kState }; }
namespace tensor_type { enum : uint32_t { kDataType = 1, kRank, kDimensions }; }
namespace dimension { enum : uint32_t { kConstant = 1, kUnknown }; }
namespace program_value { enum : uint32_t { kType = 2, kImmediate, kBlob = 5 }; }
namespace immediate { enum : uint32_t { kTensor = 1, kTuple, kList }; }
namespace tensor_value {
enum : uint32_t { kFloats = 1, kInts, kBools, kStrings, kLongs, kDoubles, kBytes };
}
namespace blob_value { enum : uint32_t { kFile = 1, kOffset }; }
// clang-format on

// The member of a oneof: the first field whose number is in that range. Absent if there is none.
inline Field chosen_field(const Message& message, uint32_t first = 1, uint32_t last = UINT32_MAX) {
  for (const Field& field : message.fields()) {
    if (field.number() >= first && field.number() <= last) return field;
  }
  return {};
}

}  // namespace netloupe::coreml
