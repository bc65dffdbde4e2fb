#include "formats/om/container.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe::om {
namespace {

// Places in the header.
constexpr uint64_t kHeaderSize = 256;
constexpr uint64_t kVersionAt = 8;
constexpr uint64_t kEncryptedAt = 80;
constexpr uint64_t kModelTypeAt = 82;
constexpr uint64_t kNameAt = 84;
constexpr uint64_t kUserTextAt = 120;
constexpr uint64_t kFirstPlatformAt = 156;
constexpr uint64_t kFirstPlatformTypeAt = 176;
constexpr uint64_t kSecondModelCountAt = 156;
constexpr uint64_t kSecondPlatformAt = 160;
constexpr uint64_t kSecondLengthAt = 184;

constexpr uint32_t kSecondVersion = 0x20000000;
constexpr uint8_t kFlowModel = 3;

constexpr uint32_t kDefinitionPartition = 0;
constexpr uint32_t kWeightPartition = 1;
constexpr uint32_t kFlowSubmodelPartition = 7;

std::string_view model_type_name(Family family, uint8_t type) {
  const std::vector<std::string_view> names =
      split(family == Family::kAscend
                ? ",standard,tiny,flow,lite,bundle"
                : "compiled,standard,tiny,IR (not compiled),partitioned and compiled,ISP,"
                  "third-party,,micro,multi-shape,multi-shape",
            ",");
  return type < names.size() ? names[type] : "";
}

std::string text_at(const Range& header, uint64_t offset, uint64_t size) {
  return Cursor(header.from(offset, "the header")).padded_text(size, "the header");
}

void warn_of_cut(ModelBuilder& model) {
  model.warn("The file is cut short after its graph, so weights may be missing.");
}

// `position` moves from the start of the table to the end of its last partition.
Partitions read_table(const Range& file, uint64_t& position, bool is_wide, bool is_flow,
                      ModelBuilder& model) {
  constexpr std::string_view kWhat = "the partition table";
  const uint64_t word = is_wide ? 8 : 4;
  Cursor table(file.from(position, kWhat));
  const auto count = table.take(word, kWhat).load<uint32_t>(0, kWhat);
  Cursor entries(table.take(3 * word * count, kWhat));
  model.budget().spend(entries.remaining());
  const uint64_t base = position + table.position();
  position = base;

  Partitions partitions;
  while (!entries.at_end()) {
    const auto type = entries.take(word, kWhat).load<uint32_t>(0, kWhat);
    const uint64_t offset = is_wide ? entries.read<uint64_t>(kWhat) : entries.read<uint32_t>(kWhat);
    const uint64_t size = is_wide ? entries.read<uint64_t>(kWhat) : entries.read<uint32_t>(kWhat);
    const uint64_t start = checked_sum(base, offset, "a partition's offset");
    const uint64_t end = checked_sum(start, size, "a partition's end");
    position = std::max(position, end);
    if (end > file.size()) warn_of_cut(model);

    if (type == kDefinitionPartition && partitions.definition.empty()) {
      partitions.definition = file.slice(start, size, "the graph");
    } else if (type == kWeightPartition && partitions.weights.empty() && start < file.size()) {
      partitions.weights = file.slice(start, std::min(end, file.size()) - start, "the weights");
    } else if (type == kFlowSubmodelPartition && is_flow && end <= file.size()) {
      partitions.flow_submodels.push_back(file.slice(start, size, "a submodel"));
    }
  }
  return partitions;
}

}  // namespace

Container read_container(const Range& file, ModelBuilder& model) {
  constexpr std::string_view kWhat = "the header";
  const Range header = file.slice(0, kHeaderSize, kWhat);
  if (!header.has_bytes_at(0, "IMOD"))
    fail("expected the tag \"IMOD\" at byte ", hex(file.file_offset()));
  if (header.load<uint8_t>(kEncryptedAt, kWhat) == 1) {
    fail("this OM model is encrypted, so its graph can't be read");
  }
  const bool is_second = header.load<uint32_t>(kVersionAt, kWhat) >= kSecondVersion;
  const bool is_ascend = is_second || header.load<uint8_t>(kFirstPlatformTypeAt, kWhat) == 1;
  const auto type = header.load<uint8_t>(kModelTypeAt, kWhat);
  const bool is_flow = is_ascend && type == kFlowModel;
  const bool is_wide = is_second && (is_flow || header.load<uint64_t>(kSecondLengthAt, kWhat) != 0);
  const uint32_t count = is_second ? header.load<uint32_t>(kSecondModelCountAt, kWhat) : 1;

  Container container;
  container.family = is_ascend ? Family::kAscend : Family::kHiai;
  container.model_type = model_type_name(container.family, type);
  container.name = text_at(header, kNameAt, 32);
  container.user_text = text_at(header, kUserTextAt, 32);
  container.platform = text_at(header, is_second ? kSecondPlatformAt : kFirstPlatformAt, 20);

  uint64_t position = kHeaderSize;
  container.models.push_back(read_table(file, position, is_wide, is_flow, model));
  // A flow model counts its submodels too, which have no tables here.
  while (container.models.size() < count && !is_flow) {
    limits::kGraphs.check(container.models.size());
    try {
      container.models.push_back(read_table(file, position, is_wide, is_flow, model));
    } catch (const Error&) {
      warn_of_cut(model);
      break;
    }
  }
  return container;
}

}  // namespace netloupe::om
