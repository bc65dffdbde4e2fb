#pragma once

#include <string_view>

#include "document/document.h"
#include "seam/message.h"

namespace netloupe {

struct NamedMethod {
  std::string_view name;
  void (*call)(Document& document, const List& arguments, seam::Files files,
               seam::ReplyWriter& out);
};

// Those of methods.h.
const std::vector<NamedMethod>& methods();

// Calls one of methods.h by its name, with its arguments as a JSON array.
seam::Reply call(Document& document, std::string_view method, std::string_view arguments,
                 seam::Files files = {});

}  // namespace netloupe
