// Huawei's offline models. The graph format is that of the Graph Engine:
// https://gitee.com/ascend/metadef
#include "formats/om/om.h"

#include "formats/om/imod.h"
#include "formats/om/lowering.h"
#include "formats/om/pico.h"

namespace netloupe::om {
namespace {

bool recognize(const Range& file) {
  // Both headers hold zeros, which text that happens to start so does not.
  const std::string head = file.head(32);
  const bool is_binary = head.size() < 8 || head.contains('\0');
  return is_binary && (head.starts_with("IMOD") || head.starts_with("PICO"));
}

void read(const Input& input, ModelBuilder& model) {
  if (input.bytes.has_bytes_at(0, "PICO")) {
    pico::read(input, model);
  } else {
    read_imod(input, model);
  }
}

}  // namespace

const Format kFormat{.name = "om", .recognize = recognize, .read = read, .lower = lower};

}  // namespace netloupe::om
