#include "formats/rknn/commands.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace netloupe::rknn {
namespace {

// A command is a 16-bit register, its 32-bit value, and 16 bits that name the unit.
constexpr size_t kCommandBytes = 8;
constexpr uint32_t kMostCommandsInTask = 1024;
constexpr uint64_t kMostTaskBytes = 1 << 22;

constexpr uint16_t kChannelScaling = 0x4040;
constexpr uint16_t kActivationMode = 0x4060;
constexpr uint16_t kOutputZeroPoint = 0x4080;
constexpr uint16_t kOutputMultiplier = 0x4084;
constexpr uint16_t kOutputShift = 0x4088;

constexpr uint32_t kScalesByRecord = 0x120180;
constexpr uint32_t kChannelShiftBits = 0x3E00;
constexpr uint32_t kNoActivation = 0x13;
constexpr uint32_t kLeakyRelu = 0x22;
// A bias record gives a channel's scale relative to 2^14.
constexpr int kRelativeScaleBits = 14;

std::optional<uint32_t> register_value(const Bytes& commands, uint16_t wanted) {
  for (size_t offset = 0; offset < commands.size(); offset += kCommandBytes) {
    uint16_t address = 0;
    uint32_t value = 0;
    std::memcpy(&address, &commands[offset], sizeof address);
    std::memcpy(&value, &commands[offset + sizeof address], sizeof value);
    if (address == wanted) return value;
  }
  return std::nullopt;
}

}  // namespace

RegisterCommands::RegisterCommands(const Range& tasks, Range commands)
    : commands_(std::move(commands)) {
  const uint64_t count = std::min(tasks.size(), kMostTaskBytes) / sizeof(Task);
  for (uint64_t index = 0; index < count; ++index) {
    const auto task = tasks.load<Task>(index * sizeof(Task), "a task");
    if (first_tasks_.empty() || task.node > first_tasks_.back().node) first_tasks_.push_back(task);
  }
}

std::optional<Rescaling> RegisterCommands::rescaling(uint32_t node) const {
  const auto task = std::ranges::lower_bound(first_tasks_, node, {}, &Task::node);
  if (task == first_tasks_.end() || task->node != node) return std::nullopt;
  const uint64_t size = uint64_t{task->command_count} * kCommandBytes;
  if (task->command_count > kMostCommandsInTask || !commands_.holds(task->command_offset, size)) {
    return std::nullopt;
  }
  const Bytes commands =
      commands_.slice(task->command_offset, size, "a task's commands").read_all();
  const auto value = [&](uint16_t address) { return register_value(commands, address); };

  const uint32_t scaling = value(kChannelScaling).value_or(0);
  const uint32_t activation = value(kActivationMode).value_or(0);
  const uint32_t multiplier = value(kOutputMultiplier).value_or(0);
  const uint32_t shift = value(kOutputShift).value_or(UINT32_MAX);
  const std::optional<uint32_t> zero_point = value(kOutputZeroPoint);
  const bool is_known_form = (scaling & ~kChannelShiftBits) == kScalesByRecord &&
                             (activation == kNoActivation || activation == kLeakyRelu) &&
                             multiplier > 0 && multiplier <= INT16_MAX && shift < 64 && zero_point;
  if (!is_known_form) return std::nullopt;
  const auto shifts = static_cast<int>(shift + ((scaling & kChannelShiftBits) >> 9));
  return Rescaling{std::ldexp(multiplier, kRelativeScaleBits - shifts),
                   static_cast<int32_t>(*zero_point)};
}

}  // namespace netloupe::rknn
