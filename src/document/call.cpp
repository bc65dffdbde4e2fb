#include "document/call.h"

#include "document/methods.h"
#include "json/parse.h"

namespace netloupe {

seam::Reply call(Document& document, std::string_view method, std::string_view arguments,
                 seam::Files files) {
  void (*function)(Document&, const List&, seam::Files, seam::ReplyWriter&) = nullptr;
  list_methods([&]<class Method>(std::string_view name, Method, std::string_view /*parameters*/) {
    if (name == method) function = &Method::template call<Document>;
  });
  if (!function) fail("a document has no method ", in_quotes(method));
  seam::ReplyWriter out;
  function(document, seam::read_list(parse_json(arguments)), files, out);
  return out.take();
}

}  // namespace netloupe
