// What callers ask of a Document.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "check/check.h"
#include "model/model.h"
#include "report/layers.h"
#include "seam/record.h"

namespace netloupe::api {

// Sizes for the inputs of the first graph, by name.
using InputSizes = seam::Dictionary<Ints>;

// An operator table of the user's own.
struct OperatorTable {
  std::string name;
  std::string json;
  NETLOUPE_RECORD(OperatorTable, name, json)
};

struct OpenOptions {
  std::vector<OperatorTable> operators;  // They overlay the built-in table; a later one wins.
  InputSizes inputs;
  // false forgets the shapes of all but graph inputs and constants, and infers them again.
  bool stored_shapes = true;
  NETLOUPE_OPTIONS(OpenOptions, operators, inputs, stored_shapes)
};

// `rows` runs of `columns` consecutive elements, `stride` apart.
struct TensorWindow {
  int64_t first = 0, rows = 0, columns = 0, stride = 0;
  bool dequantize = false;
  NETLOUPE_RECORD(TensorWindow, first, rows, columns, stride, dequantize)
};

enum class TraceDirection : uint8_t { kUpstream, kDownstream };
NETLOUPE_ENUM(TraceDirection, "upstream", "downstream")

struct StatisticsRequest {
  seam::Tag<"statistics"> kind;
  GraphId graph = 0;
  ValueId value = kNone;
  bool dequantize = false;
  seam::Omittable<Ints> slice;  // Indexes on the leading axes.
  NETLOUPE_RECORD(StatisticsRequest, kind, graph, value, dequantize, slice)
};

struct NpyRequest {
  seam::Tag<"npy"> kind;
  GraphId graph = 0;
  ValueId value = kNone;
  bool dequantize = false;
  seam::Omittable<Ints> slice;  // Indexes on the leading axes.
  NETLOUPE_RECORD(NpyRequest, kind, graph, value, dequantize, slice)
};

struct ImageRequest {
  seam::Tag<"image"> kind;
  GraphId graph = 0;
  ValueId value = kNone;
  bool dequantize = false;
  Ints slice;
  NETLOUPE_RECORD(ImageRequest, kind, graph, value, dequantize, slice)
};

struct JsonRequest {
  seam::Tag<"json"> kind;
  seam::Omittable<bool> simplify;  // Adds each graph's boxes.
  NETLOUPE_RECORD(JsonRequest, kind, simplify)
};

struct CsvRequest {
  seam::Tag<"csv"> kind;
  LayerQuery query;
  NETLOUPE_RECORD(CsvRequest, kind, query)
};

// Work that is done in steps, so that other calls get through between them.
using JobRequest = std::variant<StatisticsRequest, NpyRequest, ImageRequest, CheckRequest,
                                JsonRequest, CsvRequest>;

struct JobStep {
  bool done;
  double progress;  // From 0 to 1.
  // The next piece of the result: a file's bytes, or the JSON of a report.
  seam::TypedArray<uint8_t> bytes;
  NETLOUPE_RECORD(JobStep, done, progress, bytes)
};

}  // namespace netloupe::api
