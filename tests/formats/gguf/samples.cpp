#include "formats/gguf/writer.h"

namespace netloupe::testing::gguf {
namespace {

Files language_model() {
  Writer writer;
  writer.key("general.architecture", kString, writer.string("llama"));
  writer.key("general.file_type", kUint32, writer.number<uint32_t>(7));
  writer.key("tokenizer.chat_template", kString, writer.string("<|user|>\n{{ content }}"));
  writer.vocabulary(1200);
  const std::string block = ramp_block(writer);
  writer.tensor("token_embd.weight", {4, 32}, kQ8_0, block + block + block + block);
  for (int layer = 0; layer < 12; ++layer) {
    writer.tensor(cat("blk.", layer, ".attn_q.weight"), {2, 32}, kQ8_0, block + block);
    writer.tensor(cat("blk.", layer, ".attn_norm.weight"), {2}, kF32, writer.floats({1, 2}));
  }
  return {{"language_model.gguf", writer.file()}};
}

// Bytes that count up, in a block of each type. No scale among them is a NaN.
Files block_types() {
  Writer writer;
  std::string bytes(300, 0);
  for (size_t index = 0; index < bytes.size(); ++index)
    bytes[index] = static_cast<char>(index % 61);
  for (const uint32_t type : {2, 3, 6, 7, 8, 10, 11, 12, 13, 14, 16, 20, 21, 23, 34, 35, 39, 99}) {
    writer.tensor(cat("type", type), {256}, type, bytes);
  }
  return {{"block_types.gguf", writer.file()}};
}

Files big_endian() {
  Writer writer(3, true);
  const std::string pair = writer.array(kFloat32, 2, writer.floats({1.5, 2}));
  writer.key("nested", kArray, writer.array(kArray, 2, pair + pair));
  writer.key("huge", kUint64, writer.number(UINT64_MAX));
  writer.tensor("plain", {3}, kF32, writer.floats({1, 2, 3}));
  writer.tensor("blocks", {32}, kQ8_0, ramp_block(writer));
  return {{"big_endian.gguf", writer.file()}};
}

Files shards() {
  Files files;
  for (const int shard : {1, 2}) {
    Writer writer;
    if (shard == 1) writer.key("general.name", kString, writer.string("two shards"));
    writer.key("split.count", kUint32, writer.number<uint32_t>(2));
    writer.tensor(cat("part", shard), {1}, kF32, writer.floats({static_cast<float>(shard)}));
    files.push_back({cat("split-0000", shard, "-of-00002.gguf"), writer.file()});
  }
  return files;
}

const Sample kSamples[] = {
    {"gguf", language_model}, {"gguf", block_types}, {"gguf", big_endian}, {"gguf", shards}};

}  // namespace
}  // namespace netloupe::testing::gguf
