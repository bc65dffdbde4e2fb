#include "formats/onnx/recognize.h"

#include "formats/onnx/schema.h"
#include "formats/proto/message.h"
#include "io/text.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;
using proto::Wire;

constexpr int64_t kLargestPlausibleIrVersion = 100;
constexpr size_t kMostFieldsBeforeGraph = 1000;
constexpr uint64_t kLongestName = 200;

bool is_name(const Field& field) {
  return field.size() > 0 && field.size() <= kLongestName &&
         printable(field.text()) == field.text();
}

bool starts_like_graph(const Message& graph, bool has_ir_version) {
  const Field first = *graph.surviving_fields().begin();
  if (first && (first.wire() != Wire::kBytes || first.number() > graph_proto::kMetadata)) {
    return false;
  }
  if (has_ir_version) return true;
  return first.number() == graph_proto::kNode && is_name(first[node_proto::kOpType]);
}

}  // namespace

bool recognize(const Range& file) {
  proto::File message(file);
  bool has_ir_version = false;
  bool has_producer = false;
  size_t count = 0;
  for (const Field& field : message.root().surviving_fields()) {
    const uint32_t number = field.number();
    const bool is_integer =
        number == model_proto::kIrVersion || number == model_proto::kModelVersion;
    const bool is_ours = number <= model_proto::kOpsetImport;
    if (is_ours && field.wire() != (is_integer ? Wire::kVarint : Wire::kBytes)) return false;
    if (number == model_proto::kGraph) return starts_like_graph(field, has_ir_version);
    if (field.is_cut()) return is_ours && has_ir_version && has_producer;

    if (number == model_proto::kIrVersion) {
      has_ir_version = field.integer() > 0 && field.integer() <= kLargestPlausibleIrVersion;
    }
    // Core ML also starts with a version, but has a message where ONNX names the producer.
    if (number == model_proto::kProducerName) has_producer = is_name(field);
    if (++count > kMostFieldsBeforeGraph) break;
  }
  return false;
}

}  // namespace netloupe::onnx
