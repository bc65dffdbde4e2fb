#include "support/zip.h"

#include <zlib.h>

namespace netloupe::testing {
namespace {

template <class Number>
std::string numbers(std::initializer_list<uint64_t> values) {
  return bytes_of(std::vector<Number>(values.begin(), values.end()));
}

const Bytef* zlib_bytes(const std::string& bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

// zlib's own format is a deflate stream between 2 bytes of header and 4 of checksum.
std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(bytes), bytes.size());
  return packed.substr(2, size - 6);
}

}  // namespace

std::string zipped(const Files& files, ZipOptions options) {
  const auto narrow = [&](uint64_t number) { return options.zip64 ? 0xffffffff : number; };
  std::string archive;
  std::string directory;
  for (const auto& [name, bytes] : files) {
    const std::string packed = options.deflate ? deflated(bytes) : bytes;
    const uint64_t offset = archive.size();
    std::string extra;
    if (options.zip64) {
      extra = numbers<uint16_t>({1, 24}) + numbers<uint64_t>({bytes.size(), packed.size(), offset});
    }
    const uint64_t crc = crc32_z(0, zlib_bytes(bytes), bytes.size());
    const std::string common =
        numbers<uint16_t>({45, 0, options.deflate ? 8U : 0U, 0, 0x21}) +
        numbers<uint32_t>({crc, narrow(packed.size()), narrow(bytes.size())}) +
        numbers<uint16_t>({name.size(), extra.size()});
    archive += cat("PK\3\4", common, name, extra, packed);
    directory += cat("PK\1\2", numbers<uint16_t>({45}), common, numbers<uint16_t>({0, 0, 0}),
                     numbers<uint32_t>({0, narrow(offset)}), name, extra);
  }

  const uint64_t start = archive.size();
  archive += directory;
  if (options.zip64) {
    archive += cat("PK\6\6", numbers<uint64_t>({44}), numbers<uint16_t>({45, 45, 0, 0, 0, 0}),
                   numbers<uint64_t>({files.size(), files.size(), directory.size(), start}),
                   "PK\6\7", numbers<uint32_t>({0}), numbers<uint64_t>({start + directory.size()}),
                   numbers<uint32_t>({1}));
  }
  return cat(archive, "PK\5\6", numbers<uint16_t>({0, 0, files.size(), files.size()}),
             numbers<uint32_t>({narrow(directory.size()), narrow(start)}), numbers<uint16_t>({0}));
}

}  // namespace netloupe::testing
