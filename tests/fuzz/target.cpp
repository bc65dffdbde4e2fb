// The libFuzzer target of the reader that FORMAT names. An input is a model, and perhaps a
// separator and the bytes that answer for every companion file.
#include "fuzz/exercise.h"

namespace netloupe::testing {
namespace {

constexpr std::string_view kSeparator = "--companion--";

class OneCompanion final : public Folder {
 public:
  explicit OneCompanion(std::optional<Range> bytes) : bytes_(std::move(bytes)) {}
  std::optional<Range> open(const std::string& /*path*/) const override { return bytes_; }

 private:
  std::optional<Range> bytes_;
};

// False for the files of other readers, which would only dilute the corpus.
bool try_input(std::string_view input) {
  const size_t split = input.find(kSeparator);
  const File model{"model." FORMAT, std::string(input.substr(0, split))};
  const Format* format = recognize(Range::of_text(model.bytes));
  if (format && format->name != FORMAT) return false;

  std::optional<Range> companion;
  if (split != std::string_view::npos) {
    companion = Range::of_text(input.substr(split + kSeparator.size()));
  }
  try {
    exercise(model, OneCompanion(companion));
  } catch (const Error& refusal) {
    if (!std::string_view(refusal.what()).starts_with(model.name)) throw;
  }
  return true;
}

}  // namespace
}  // namespace netloupe::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return netloupe::testing::try_input({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
