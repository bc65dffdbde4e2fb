// The libFuzzer target of the profiles' parsers and of their matching.
#include "profile/network.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace netloupe;
  static testing::Profiled named(testing::residual_block());
  static testing::Profiled nameless(testing::residual_block(false));
  for (testing::Profiled* block : {&named, &nameless}) {
    try {
      block->load({reinterpret_cast<const char*>(data), size});
    } catch (const Error& refusal) {
      if (!std::string_view(refusal.what()).starts_with("p: ")) throw;
    }
    block->document().layers_text({});
  }
  return 0;
}
