// The IMOD container that the samples share, and the heavy sample.
#include "formats/om/writer.h"

namespace netloupe::testing::om {

std::string header(const Header& options, uint64_t payload_size) {
  std::string content(256, '\0');
  const auto put = [&](size_t offset, const std::string& part) {
    content.replace(offset, part.size(), part);
  };
  put(0, "IMOD" + bytes_of<uint32_t>({256, options.is_second ? 0x20000000U : 0x10000000U}));
  if (options.is_wide) {
    put(184, bytes_of<uint64_t>({payload_size}));
  } else {
    put(76, bytes_of<uint32_t>({static_cast<uint32_t>(payload_size)}));
  }
  content[82] = options.type;
  put(84, "sample");
  if (options.is_second) put(156, bytes_of<uint32_t>({options.models}));
  put(options.is_second ? 160 : 156, options.is_hiai ? "3.51.z.0" : "1.11.z.0");
  content[options.is_second ? 180 : 176] = options.is_hiai ? 0 : 1;
  return content;
}

std::string table(bool is_wide, const std::vector<Partition>& partitions) {
  const auto word = [&](uint64_t value) {
    return bytes_of<uint64_t>({value}).substr(0, is_wide ? 8 : 4);
  };
  std::string entries = word(partitions.size());
  std::string data;
  for (const Partition& partition : partitions) {
    entries +=
        word(partition.type) + word(data.size()) + word(partition.content.size() + partition.more);
    data += partition.content;
  }
  return entries + data;
}

std::string imod(const Header& options, const std::vector<Partition>& partitions) {
  const std::string payload = table(options.is_wide, partitions);
  return header(options, payload.size()) + payload;
}

void append_chain(SparseFile& file, uint32_t nodes, uint64_t weight_bytes) {
  if (nodes == 0) fail("a chain needs a node");
  const uint64_t count = std::max<uint64_t>(1, weight_bytes / sizeof(float) / nodes);
  const uint64_t size = sizeof(float) * count;
  const std::string vector = plain(kFloat32, {static_cast<int64_t>(count)});
  std::string operators = op("Data", "x0", {""}, {vector});
  for (uint32_t index = 0; index < nodes; ++index) {
    operators += constant(cat("w", index), vector + place(index * size, size));
    operators +=
        op("Mul", cat("x", index + 1), {cat("x", index, ":0"), cat("w", index, ":0")}, {vector});
  }
  operators += op("NetOutput", "output", {cat("x", nodes, ":0")}, {});

  const std::string start = table(true, {{0, graph("chain", operators)}, {1, "", size * nodes}});
  file.append(header({}, start.size() + size * nodes) + start);
  file.append_weights(count * nodes, true);
}

namespace {

void write_chain(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  SparseFile file;
  append_chain(file, nodes, weight_bytes);
  file.write(path);
}

const HeavySample kChain("om", write_chain);

}  // namespace
}  // namespace netloupe::testing::om
