// OpenVINO's intermediate representation: a graph in XML, and a file of weights with the same stem.
// https://docs.openvino.ai/2025/documentation/openvino-ir-format.html
#include "formats/openvino/openvino.h"

#include <algorithm>

#include "formats/openvino/graphs.h"
#include "formats/openvino/lower.h"
#include "formats/openvino/metadata.h"

namespace netloupe::openvino {
namespace {

constexpr int64_t kFirstCurrentVersion = 10;
constexpr int64_t kNewestVersion = 11;

// The first element, after any declaration and comments, is <net>. Other formats have such a root
// too, but no layers.
bool recognize(const Range& file) {
  const std::string head = file.head(4096);
  std::string_view rest = trim(without_byte_order_mark(head));
  while (rest.starts_with("<?") || rest.starts_with("<!")) {
    const std::string_view end = rest.starts_with("<!--") ? "-->" : ">";
    if (!rest.contains(end)) return false;
    rest = trim(rest.substr(rest.find(end) + end.size()));
  }
  return (rest.starts_with("<net") || rest.starts_with("<Net")) && rest.contains("<layers");
}

void parse(const std::string& xml, pugi::xml_document& document) {
  const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size());
  if (result) return;
  const std::string_view before =
      std::string_view(xml).substr(0, static_cast<size_t>(result.offset));
  const bool is_closed = lowercase(trim(xml)).ends_with("</net>");
  fail("line ", 1 + std::ranges::count(before, '\n'), ": the XML is not well-formed (",
       lowercase(result.description()), ")", is_closed ? "" : ". The file may be cut short");
}

void read(const Input& input, ModelBuilder& model) {
  pugi::xml_document document;
  parse(input.bytes.read_text(), document);
  const Element net = document.document_element();

  const int64_t version = parse_integer(trim(text(net, "version"))).value_or(0);
  model.model().title = "OpenVINO";
  if (version > 0) model.set_property("version", cat("IR ", version));
  if (version > 0 && version < kFirstCurrentVersion) {
    model.set_property("loads in", "no current release of OpenVINO");
  } else if (version <= 0 || version > kNewestVersion) {
    model.warn(
        cat("The IR version ", in_quotes(text(net, "version")), " is not known to netloupe."));
  }

  WeightFile weights(input, model);
  const bool has_results = !net.child("layers").find_child_by_attribute("type", "Result").empty();
  read_main_graph(net, {input.operators, weights, model, has_results});
  weights.check_size();
  read_metadata(net, model);
}

// The pages of single operators have addresses that follow no rule.
std::string documentation(const Node& /*node*/) {
  return "https://docs.openvino.ai/2025/documentation/openvino-ir-format/operation-sets/"
         "operation-specs.html";
}

}  // namespace

const Format kFormat{.name = "openvino",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::openvino
