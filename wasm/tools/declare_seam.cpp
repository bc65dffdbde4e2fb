// Prints the TypeScript declarations of what crosses the seam. The build runs this in Node.
#include <cstdio>

#include "document/methods.h"
#include "seam/typescript.h"

namespace netloupe {
namespace {

template <class... Records>
void declare_all(seam::TypeScript& typescript, const std::tuple<Records...>* /*types*/) {
  (typescript.type<Records>(), ...);
}

std::string seam_declarations() {
  seam::TypeScript typescript;
  std::string methods;
  list_methods([&]<class Method>(std::string_view name, Method, std::string_view parameters) {
    methods += cat("  ", name, typescript.signature<Method>(parameters), ";\n");
  });
  declare_all(typescript, static_cast<const OtherRecords*>(nullptr));
  return cat("// Generated from src/document/methods.h.\n\n", typescript.declarations(),
             "export interface Document {\n", methods, "}\n");
}

}  // namespace
}  // namespace netloupe

int main() {
  try {
    std::fputs(netloupe::seam_declarations().c_str(), stdout);
  } catch (const netloupe::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
