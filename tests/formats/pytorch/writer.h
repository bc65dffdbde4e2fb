// Writes pickles, opcode by opcode, and PyTorch's files around them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/numbers.h"
#include "support/zip.h"

namespace netloupe::testing::pytorch {

using Objects = std::vector<std::string>;
using Entries = std::vector<std::pair<std::string, std::string>>;

inline std::string pickle(const std::string& object) { return "\x80\x02" + object + "."; }
inline std::string integer(int64_t number) {
  return "J" + bytes_of<int32_t>({static_cast<int32_t>(number)});
}
inline std::string real(double number) { return cat("F", number, "\n"); }
inline std::string text(const std::string& content) {
  return "X" + bytes_of<uint32_t>({static_cast<uint32_t>(content.size())}) + content;
}
inline std::string global(const std::string& module, const std::string& name) {
  return cat("c", module, "\n", name, "\n");
}
inline std::string tuple(const Objects& items) { return "(" + join(items, "") + "t"; }
inline std::string integers(const Ints& numbers) {
  Objects items;
  for (const int64_t number : numbers) items.push_back(integer(number));
  return tuple(items);
}
inline std::string dict(const Entries& entries) {
  std::string code = "}(";
  for (const auto& [key, value] : entries) code += text(key) + value;
  return code + "u";
}
inline std::string call(const std::string& callee, const Objects& arguments) {
  return callee + tuple(arguments) + "R";
}
inline std::string instance(const std::string& module, const std::string& name,
                            const Entries& state) {
  return global(module, name) + ")\x81" + dict(state) + "b";
}

inline std::string storage(const std::string& key, int64_t count,
                           const std::string& type = "FloatStorage") {
  return tuple({text("storage"), global("torch", type), text(key), text("cpu"), integer(count)}) +
         "Q";
}
inline std::string tensor(const std::string& storage, const Ints& sizes, const Ints& strides,
                          int64_t offset = 0) {
  return call(global("torch._utils", "_rebuild_tensor_v2"),
              {storage, integer(offset), integers(sizes), integers(strides), "\x89", "}"});
}

// Storage "0" holds the floats from 0 to 5.
inline Files checkpoint_of(const std::string& object, Files more = {}) {
  more.insert(more.begin(),
              {{"archive/data.pkl", pickle(object)}, {"archive/data/0", counting_floats(6)}});
  return {{"checkpoint.pt", zipped(more)}};
}

inline std::string legacy_stream(const std::string& object, const Objects& keys,
                                 const std::string& data) {
  return pickle("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19") + pickle(integer(1001)) +
         pickle("}") + pickle(object) + pickle(tuple(keys)) + data;
}

Files checkpoint();
Files legacy();
Files script();
// The entries of the archive, before they are zipped.
Files exported_entries();

}  // namespace netloupe::testing::pytorch
