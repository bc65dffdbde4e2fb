// The libFuzzer target of what lies inside PyTorch's zip files: a pickle, or an export's JSON.
// Changes to a whole zip seldom get past its checksums, so this target zips its input itself.
#include "fuzz/exercise.h"
#include "support/zip.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace netloupe::testing;
  const std::string input(reinterpret_cast<const char*>(data), size);
  const Files entries =
      input.starts_with('{')
          ? Files{{"a/archive_format", "pt2"}, {"a/models/model.json", input}}
          : Files{{"a/data.pkl", input}, {"a/data/0", std::string(96, 1)}, {"a/data/1", "1234"}};
  const File model{"model.pt", zipped(entries)};
  try {
    exercise(model, MemoryFolder({}));
  } catch (const netloupe::Error& refusal) {
    if (!std::string_view(refusal.what()).starts_with(model.name)) throw;
  }
  return 0;
}
