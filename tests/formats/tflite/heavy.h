// A chain of MUL nodes with large weights, in either format.
#pragma once

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "io/error.h"
#include "io/source.h"
#include "lite_generated.h"

namespace netloupe::testing {

struct HeavyChain {
  const char* identifier;
  uint32_t version;
  uint32_t nodes;
  uint64_t weight_bytes;
  // Up to this size the weights are vectors of the flatbuffer, as converters write them.
  uint64_t largest_flatbuffer = INT32_MAX;

  void write(const std::string& path) const {
    if (nodes == 0 || elements() > INT32_MAX) fail("a tensor can't have that many elements");
    const uint64_t first_weight = (structure(false, 2).size() + kAlignment * 2) & ~(kAlignment - 1);
    const bool inside = first_weight + (nodes * pitch()) <= largest_flatbuffer;
    std::string head = structure(inside, first_weight);
    head.resize(first_weight - kAlignment);

    std::ofstream file(path, std::ios::binary);
    file << head;
    for (uint32_t node = 0; node < nodes; ++node) write_weight(file, node + 1 == nodes);
    if (!file.flush()) fail(path, " can't be written");
  }

 private:
  static constexpr uint64_t kAlignment = 16;

  uint64_t elements() const { return std::max<uint64_t>(1, weight_bytes / sizeof(float) / nodes); }
  uint64_t size() const { return elements() * sizeof(float); }
  // Each weight has its length just before it.
  uint64_t pitch() const { return kAlignment + ((size() + kAlignment - 1) & ~(kAlignment - 1)); }

  void write_weight(std::ofstream& file, bool is_last) const {
    const auto put = [&](const void* bytes, uint64_t count) {
      file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
    };
    const uint32_t header[] = {0, 0, 0, static_cast<uint32_t>(size())};
    put(header, kAlignment);
    std::vector<float> chunk(std::min<uint64_t>(elements(), 1 << 16), 0.5F);
    for (uint64_t left = elements(); left > 0;) {
      const uint64_t count = std::min<uint64_t>(left, chunk.size());
      left -= count;
      if (is_last && left == 0) chunk[count - 1] = 42;
      put(chunk.data(), count * sizeof(float));
    }
    put(header, pitch() - kAlignment - size());
  }

  flatbuffers::Offset<lite::schema::SubGraph> chain(flatbuffers::FlatBufferBuilder& builder) const {
    using namespace lite::schema;
    const std::vector<int32_t> shape{1, static_cast<int32_t>(elements())};
    std::vector<flatbuffers::Offset<lite::schema::Tensor>> tensors;
    std::vector<flatbuffers::Offset<lite::schema::Operator>> operators;
    const auto add_tensor = [&](const std::string& name, uint32_t buffer) {
      tensors.push_back(
          CreateTensorDirect(builder, &shape, TensorType::FLOAT32, buffer, name.c_str()));
      return static_cast<int32_t>(tensors.size() - 1);
    };
    const std::vector<int32_t> graph_inputs{add_tensor("input", 0)};
    std::vector<int32_t> outputs = graph_inputs;
    for (uint32_t node = 0; node < nodes; ++node) {
      const std::vector<int32_t> inputs{outputs[0], add_tensor(cat("weight", node), node + 1)};
      outputs = {add_tensor(cat("product", node), 0)};
      operators.push_back(CreateOperatorDirect(builder, 0, &inputs, &outputs));
    }
    return CreateSubGraphDirect(builder, &tensors, &graph_inputs, &outputs, &operators);
  }

  // The flatbuffer without its weights.
  std::string structure(bool inside, uint64_t first_weight) const {
    using namespace lite::schema;
    constexpr int8_t kMul = 18;
    flatbuffers::FlatBufferBuilder builder;
    const auto placeholder = builder.CreateVector(Bytes());
    std::vector buffers{CreateBuffer(builder)};
    for (uint32_t node = 0; node < nodes; ++node) {
      buffers.push_back(inside ? CreateBuffer(builder, placeholder)
                               : CreateBuffer(builder, 0, first_weight + (node * pitch()), size()));
    }
    const std::vector codes{CreateOperatorCode(builder, kMul)};
    const std::vector subgraphs{chain(builder)};
    builder.Finish(CreateModelDirect(builder, version, &codes, &subgraphs, nullptr, &buffers),
                   identifier);

    uint8_t* start = builder.GetBufferPointer();
    for (uint32_t node = 0; inside && node < nodes; ++node) {
      auto* buffer =
          reinterpret_cast<flatbuffers::Table*>(start + builder.GetSize() - buffers[node + 1].o);
      uint8_t* slot = buffer->GetAddressOf(Buffer::VT_DATA);
      const uint64_t length_position = first_weight + (node * pitch()) - sizeof(uint32_t);
      flatbuffers::WriteScalar(slot, static_cast<uint32_t>(length_position - (slot - start)));
    }
    return {reinterpret_cast<const char*>(start), builder.GetSize()};
  }
};

}  // namespace netloupe::testing
