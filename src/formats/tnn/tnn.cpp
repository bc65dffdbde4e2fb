// Tencent's TNN: a text graph and a weight file with the same stem.
// https://github.com/Tencent/TNN/tree/master/source/tnn/interpreter/tnn
#include "formats/tnn/tnn.h"

#include <algorithm>
#include <utility>

#include "formats/reader/encoding.h"
#include "formats/tnn/constants.h"
#include "formats/tnn/lower.h"

namespace netloupe::tnn {
namespace {

bool recognize(const Range& file) { return is_weight_file(file) || is_proto(file); }

// The names that the other file of the pair may have, the likelier first.
std::vector<std::string> partner_names(const Input& input) {
  const std::string lower_name = lowercase(input.name);
  const bool wants_graph = is_weight_file(input.bytes);
  const bool is_old = lower_name.ends_with(".rapidproto") || lower_name.ends_with(".rapidmodel");
  const std::string ending = cat(is_old ? ".rapid" : ".tnn", wants_graph ? "proto" : "model");
  std::string upper_ending = ending;
  for (char& letter : upper_ending)
    letter = letter == '.' ? '.' : static_cast<char>(letter - 'a' + 'A');

  // Browsers save text as "net.tnnproto.txt".
  const size_t suffix =
      lower_name.ends_with("proto.txt") ? input.name.size() - 5 : std::string::npos;
  const std::string stem = input.name.substr(0, input.name.rfind('.', suffix));
  std::vector names{stem + ending, stem + upper_ending};
  if (input.name.ends_with("PROTO") || input.name.ends_with("MODEL")) std::swap(names[0], names[1]);
  return names;
}

std::optional<Range> find_partner(const Input& input) {
  for (const std::string& name : partner_names(input)) {
    if (std::optional<Range> file = input.try_companion(name)) return file;
  }
  return std::nullopt;
}

// Weights that evidently are another model's are left out, since wrong values are worse than none.
Weights read_weights(const Range& file, const std::string& name, const Proto& proto,
                     const OperatorTable& operators, ModelBuilder& model) {
  Weights weights;
  weights.read(file, operators, model.budget());
  const bool is_whole = weights.damage().empty();
  if (!is_whole) {
    model.warn(
        cat("Some weights can't be read from ", in_quotes(name), ": ", weights.damage(), "."));
  }

  size_t fitting = 0;
  size_t failing = 0;
  std::string first_failing;
  for (const Layer& layer : proto.layers) {
    const Match result = match(layer, weights);
    if (result == Match::kFits) ++fitting;
    if (result != Match::kMisfits && (result != Match::kMissing || !is_whole)) continue;
    if (failing++ == 0) first_failing = in_quotes(layer.node.name);
  }
  if (failing == 0) return weights;

  const std::string finding = cat("it has no fitting weights for ", failing, " of ",
                                  failing + fitting, " layers, such as ", first_failing, ".");
  if (weights.empty()) {
    model.warn(cat("The file ", in_quotes(name), " holds no weights."));
  } else if (failing > fitting) {
    model.warn(
        cat("The file ", in_quotes(name), " belongs to another model, and is not used: ", finding));
    return {};
  } else {
    model.warn(cat("The file ", in_quotes(name), " may belong to another model: ", finding));
  }
  return weights;
}

// The text marks the layers that run in int8, and TNN converts between them and the others.
void describe_blobs(Graph& graph, const Weights& weights, ModelBuilder& model) {
  std::vector<bool> is_written(graph.values.size());
  for (const ValueId input : graph.inputs) is_written[input] = true;
  for (Node& node : graph.nodes) {
    for (const ValueId output : node.results()) {
      is_written[output] = true;
      if (node.type.starts_with("Quantized")) graph.values[output].type = ElementType::kInt8;
    }
    const std::string_view activation = node.attribute("activation").as_text();
    if (!activation.empty() && activation != "none") node.activations.emplace_back(activation);
  }
  for (const ValueId output : graph.outputs) {
    if (is_written[output] || weights.constant(graph.values[output].name)) continue;
    is_written[output] = true;
    model.warn(cat("No layer writes the output ", in_quotes(graph.values[output].name),
                   ". The graph may be cut short."));
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    Value& value = graph.values[id];
    if (is_written[id]) {
      set_blob_scale(value, weights);
    } else if (!value.constant) {
      make_constant(value, weights);
    }
  }
}

void build_graph(Proto proto, const Weights& weights, ModelBuilder& model) {
  GraphBuilder& graph = model.add_graph("main");
  for (Value& input : proto.inputs) {
    const ValueId id = graph.named(input.name);
    if (!input.type_label.empty()) {
      model.warn(cat("Input ", in_quotes(input.name), " has the unknown ", input.type_label, "."));
    }
    graph.value(id) = std::move(input);
    graph.graph().inputs.push_back(id);
  }
  for (Layer& layer : proto.layers) add_layer(std::move(layer), weights, graph);
  for (const std::string_view name : proto.outputs) {
    graph.graph().outputs.push_back(graph.named(name));
  }
  describe_blobs(graph.graph(), weights, model);
}

void read(const Input& input, ModelBuilder& model) {
  const std::string partner_name = partner_names(input).front();
  const std::optional<Range> partner = find_partner(input);
  const bool weights_first = is_weight_file(input.bytes);
  if (weights_first && !partner) {
    fail("this is a TNN weight file, which holds no graph. Open it together with ",
         in_quotes(partner_name));
  }
  if (weights_first && is_utf16(partner->head(8))) fail(printable(partner_name), ": ", kIsUtf16);
  if (weights_first && !is_proto(*partner)) fail(in_quotes(partner_name), " is not a TNN graph");

  const std::string text = (weights_first ? *partner : input.bytes).read_text();
  const auto parse = [&] { return parse_proto(text, input.operators, model); };
  Proto proto = weights_first ? within(parse, printable(partner_name)) : parse();
  model.model().title = "TNN";
  model.set_property("version", proto.version);

  Weights weights;
  if (weights_first) {
    weights = read_weights(input.bytes, input.name, proto, input.operators, model);
  } else if (const auto file = partner ? partner : input.companion(partner_name, model)) {
    weights = read_weights(*file, partner_name, proto, input.operators, model);
  }
  build_graph(std::move(proto), weights, model);
}

// TNN has no page per layer.
std::string documentation(const Node& /*node*/) {
  return "https://github.com/Tencent/TNN/blob/master/doc/en/user/support_en.md";
}

}  // namespace

const Format kFormat{.name = "tnn",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::tnn
