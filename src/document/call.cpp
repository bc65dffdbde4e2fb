#include "document/call.h"

#include "document/methods.h"
#include "json/parse.h"

namespace netloupe {

const std::vector<NamedMethod>& methods() {
  static std::vector<NamedMethod> all;
  if (all.empty()) {
    list_methods([]<class Method>(std::string_view name, Method, std::string_view /*parameters*/) {
      all.push_back({name, &Method::template call<Document>});
    });
  }
  return all;
}

seam::Reply call(Document& document, std::string_view method, std::string_view arguments,
                 seam::Files files) {
  const auto found = std::ranges::find(methods(), method, &NamedMethod::name);
  if (found == methods().end()) fail("a document has no method ", in_quotes(method));
  seam::ReplyWriter out;
  found->call(document, seam::read_list(parse_json(arguments)), files, out);
  return out.take();
}

}  // namespace netloupe
