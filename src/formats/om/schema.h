// The field numbers that we read, a namespace for each message of the Graph Engine's IR.
#pragma once

#include <cstdint>

namespace netloupe::om {

namespace model_def {
enum : uint8_t { kName = 1, kGraph = 7, kAttributes = 11 };
}

namespace graph_def {
enum : uint8_t { kName = 1, kOutput = 5, kOp = 6 };
}

namespace op_def {
enum : uint8_t {
  kName = 1,
  kType = 2,
  kInput = 5,
  kAttributes = 10,
  kInputDescriptor = 33,
  kOutputDescriptor = 34,
  kSubgraphName = 35,
};
}  // namespace op_def

namespace descriptor_def {
enum : uint8_t {
  kDataType = 2,
  kShape = 3,
  kLayout = 4,
  kAttributes = 5,
  kWeightSize = 11,
  kDataOffset = 18,
};
enum : uint8_t { kShapeDims = 1 };
}  // namespace descriptor_def

namespace tensor_def {
enum : uint8_t { kDescriptor = 1, kData = 2 };
}

namespace entry_def {
enum : uint8_t { kKey = 1, kValue = 2 };
}

namespace record_def {
enum : uint8_t { kName = 1, kAttributes = 2 };
}

namespace attribute_def {
enum : uint8_t {
  kList = 1,
  kText = 2,
  kInt = 3,
  kFloat = 4,
  kBool = 5,
  kBytes = 7,
  kRecord = 10,
  kDescriptor = 11,
  kTensor = 12,
  kGraph = 13,
  kIntRows = 14,
  kDataType = 15,
  kFloatRows = 16,
};
enum : uint8_t { kRow = 1, kRowItem = 1 };
}  // namespace attribute_def

// Up to kBytes, a list numbers its fields as an attribute does.
namespace list_def {
enum : uint8_t { kDescriptors = 8, kTensors = 9, kGraphs = 10, kRecords = 11, kDataTypes = 12 };
}

namespace flow_submodel_def {
enum : uint8_t { kName = 1, kEngine = 2, kFile = 3 };
}

}  // namespace netloupe::om
